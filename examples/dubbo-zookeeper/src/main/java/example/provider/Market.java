package example.provider;

import com.google.protobuf.Duration;
import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import example.api.Orders.Item;
import example.api.Prices;
import org.apache.dubbo.common.stream.StreamObserver;
import org.apache.dubbo.config.annotation.DubboService;

@DubboService(protocol = "tri")
public class Market implements Prices {
  @Override
  public Struct quote(Duration validity) {
    return Struct.newBuilder().putFields("tea", Value.newBuilder().setNumberValue(validity.getSeconds() / 2.0).build()).build();
  }

  @Override
  public void history(String product, StreamObserver<Item> items) {
    items.onNext(new Item(product, 1));
    items.onNext(new Item(product, 2));
    items.onCompleted();
  }

  @Override
  public StreamObserver<Duration> haggle(StreamObserver<Struct> quotes) {
    return new StreamObserver<>() {
      @Override
      public void onNext(Duration validity) {
        quotes.onNext(quote(validity));
      }

      @Override
      public void onError(Throwable failure) {
        quotes.onError(failure);
      }

      @Override
      public void onCompleted() {
        quotes.onCompleted();
      }
    };
  }
}
