package example;

/** Starts Seata's coordinator, which takes none of the arguments that the examples do. */
public final class SeataServer {
  public static void main(String[] ignored) throws Exception {
    System.setProperty("store.file.dir", System.getProperty("user.home") + "/sessions");
    io.seata.server.Server.main(new String[] {"--host", "127.0.0.1", "--port", "8091"});
  }
}
