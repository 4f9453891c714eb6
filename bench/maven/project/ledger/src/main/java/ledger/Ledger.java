package ledger;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** A service with no framework, on which no default was tuned. */
public class Ledger {
  private static final ObjectMapper JSON = new ObjectMapper();

  public record Balance(String account, long cents) {}

  public static void main(String[] args) throws IOException, SQLException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    Connection database = DriverManager.getConnection("jdbc:h2:mem:ledger");
    try (var statement = database.createStatement()) {
      statement.execute("create table balance (account varchar primary key, cents bigint)");
    }
    var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 8080), 0);
    server.createContext("/balances", exchange -> store(database, exchange));
    server.start();
  }

  private static void store(Connection database, HttpExchange exchange) throws IOException {
    Balance wanted = JSON.readValue(exchange.getRequestBody(), Balance.class);
    try (exchange;
        var merge = database.prepareStatement("select account, cents from final table (merge into balance values (?, ?))")) {
      merge.setString(1, wanted.account());
      merge.setLong(2, wanted.cents());
      var stored = merge.executeQuery();
      stored.next();
      byte[] answer = JSON.writeValueAsBytes(new Balance(stored.getString(1), stored.getLong(2)));
      exchange.sendResponseHeaders(200, answer.length);
      exchange.getResponseBody().write(answer);
    } catch (SQLException e) {
      throw new IOException(e);
    }
  }
}
