package harness;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * Real servers on loopback, with their files in one temporary directory. The programs initdb, postgres and
 * redis-server come from the directory that SERVER_PROGRAMS names, or else from PATH.
 */
public final class Servers implements AutoCloseable {
  public static final String PASSWORD = "for-tests";

  public final Path directory = Files.createTempDirectory(Path.of(System.getenv().getOrDefault("TEST_TMPDIR", System.getProperty("java.io.tmpdir"))), "servers");
  /** Holds the key and the certificate of {@link #https}, under {@link #PASSWORD}. */
  public final Path keyStore = directory.resolve("loopback.p12");
  private final List<AutoCloseable> running = new ArrayList<>();

  public Servers() throws IOException {}

  /** Returns the JDBC URL of an empty database. The user "example" logs in with {@link #PASSWORD}, by SCRAM. */
  public String postgres() throws IOException, InterruptedException {
    String data = directory.resolve("postgres").toString();
    Path password = Files.writeString(directory.resolve("password"), PASSWORD);
    Child.run(unprivileged("initdb", "-D", data, "--username=example", "--pwfile=" + password, "--auth=scram-sha-256", "--encoding=UTF8", "--no-locale", "--no-sync"));
    int port = freePort();
    start(unprivileged("postgres", "-D", data, "-h", "127.0.0.1", "-p", "" + port, "-k", "", "-F", "--jit=off")).await("ready to accept connections");
    return "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
  }

  /** Returns the port of an empty Redis. */
  public int redis() throws IOException, InterruptedException {
    int port = freePort();
    start(List.of(program("redis-server"), "--bind", "127.0.0.1", "--port", "" + port, "--save", "", "--dir", directory.toString())).await("Ready to accept connections");
    return port;
  }

  /** Returns the address of an HTTPS server with a new self-signed certificate. */
  public String https(HttpHandler handler) throws Exception {
    Child.run(List.of(Path.of(System.getProperty("java.home"), "bin", "keytool").toString(), "-genkeypair", "-keyalg", "EC", "-dname", "CN=loopback",
        "-ext", "san=ip:127.0.0.1", "-keystore", keyStore.toString(), "-storepass", PASSWORD));
    var keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(KeyStore.getInstance(keyStore.toFile(), PASSWORD.toCharArray()), PASSWORD.toCharArray());
    var tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), null, null);
    var server = HttpsServer.create(new InetSocketAddress("127.0.0.1", 0), 0, "/", handler);
    server.setHttpsConfigurator(new HttpsConfigurator(tls));
    server.start();
    running.add(() -> server.stop(0));
    return "https://127.0.0.1:" + server.getAddress().getPort();
  }

  public static int freePort() throws IOException {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  private Child start(List<String> command) throws IOException {
    var child = new Child(command);
    running.add(child);
    return child;
  }

  /** PostgreSQL does not run as root, and Bazel's sandbox has no other user, so root becomes nobody in a user namespace. */
  private static List<String> unprivileged(String name, String... args) {
    var command = new ArrayList<String>(new UnixSystem().getUid() == 0 ? List.of("unshare", "--map-user=65534", "--map-group=65534") : List.of());
    command.add(program(name));
    command.addAll(List.of(args));
    return command;
  }

  private static String program(String name) {
    return Path.of(System.getenv().getOrDefault("SERVER_PROGRAMS", ""), name).toString();
  }

  @Override
  public void close() throws Exception {
    for (AutoCloseable server : running) {
      server.close();
    }
  }
}
