package example.consumer;

import com.google.protobuf.Duration;
import com.google.protobuf.Struct;
import com.google.protobuf.TextFormat;
import example.api.Health;
import example.api.Orders;
import example.api.Orders.Item;
import example.api.Prices;
import example.api.Stock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.dubbo.common.stream.StreamObserver;
import org.apache.dubbo.config.annotation.DubboReference;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.stereotype.Component;

@Component
public class Customer {
  @DubboReference(protocol = "tri", group = "hessian2")
  Orders tripleHessian;

  @DubboReference(protocol = "tri", group = "fastjson2")
  Orders tripleFastjson;

  @DubboReference(protocol = "dubbo", group = "hessian2")
  Orders dubboHessian;

  // This one looks for its interface in the registry, and the others for the application.
  @DubboReference(protocol = "dubbo", group = "fastjson2", parameters = {"migration.step", "FORCE_INTERFACE"})
  Orders dubboFastjson;

  // Nothing listens here: the address is changed at run time.
  @DubboReference(url = "tri://127.0.0.1:1")
  Health direct;

  private final Prices prices;
  private final Stock stock;

  public Customer(@Qualifier("prices") Prices prices, @Qualifier("stock") Stock stock) {
    this.prices = prices;
    this.stock = stock;
  }

  public Object obey(String command) throws Exception {
    return switch (command) {
      case "tri hessian2" -> shop(tripleHessian);
      case "tri fastjson2" -> shop(tripleFastjson);
      case "dubbo hessian2" -> shop(dubboHessian);
      case "dubbo fastjson2" -> shop(dubboFastjson);
      case "direct" -> direct.pid();
      case "xml" -> stock.find("tea");
      case "protobuf" -> TextFormat.shortDebugString(prices.quote(seconds(5)));
      case "server stream" -> {
        var items = new Collector<Item>();
        prices.history("tea", items);
        yield items.all.get();
      }
      case "two-way stream" -> {
        var quotes = new Collector<Struct>();
        StreamObserver<Duration> requests = prices.haggle(quotes);
        requests.onNext(seconds(2));
        requests.onNext(seconds(3));
        requests.onCompleted();
        yield quotes.all.get().stream().map(quote -> quote.getFieldsOrThrow("tea").getNumberValue()).toList();
      }
      default -> throw new IllegalArgumentException(command);
    };
  }

  private static Duration seconds(long count) {
    return Duration.newBuilder().setSeconds(count).build();
  }

  private static List<Object> shop(Orders orders) throws Exception {
    Orders.Order order = orders.place(List.of(new Item("tea", 2)));
    var results = new ArrayList<Object>(List.of(order.stamp, order.items, order.total, order.due, order.status, orders.suggest().get()));
    for (Item item : List.of(new Item("coffee", 1), new Item("tea", 0))) {
      try {
        orders.place(List.of(item));
      } catch (Orders.SoldOut | IllegalArgumentException e) {
        results.add(e + " in " + e.getStackTrace()[0].getClassName());
      }
    }
    return results;
  }

  private static final class Collector<T> implements StreamObserver<T> {
    private final List<T> received = new ArrayList<>();
    final CompletableFuture<List<T>> all = new CompletableFuture<>();

    @Override
    public void onNext(T message) {
      received.add(message);
    }

    @Override
    public void onError(Throwable failure) {
      all.completeExceptionally(failure);
    }

    @Override
    public void onCompleted() {
      all.complete(received);
    }
  }
}
