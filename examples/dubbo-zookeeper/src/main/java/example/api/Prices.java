package example.api;

import com.google.protobuf.Duration;
import com.google.protobuf.Struct;
import org.apache.dubbo.common.stream.StreamObserver;

/** Its messages are two of those that come with protobuf, so the example needs no protoc. */
public interface Prices {
  Struct quote(Duration validity);

  void history(String product, StreamObserver<Orders.Item> items);

  StreamObserver<Duration> haggle(StreamObserver<Struct> quotes);
}
