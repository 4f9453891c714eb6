package shop;

import org.apache.dubbo.common.URL;
import org.apache.dubbo.common.extension.Adaptive;
import org.apache.dubbo.common.extension.SPI;

/** An extension point of the application's own. */
@SPI("flat")
public interface Tax {
  @Adaptive("tax")
  int percent(URL url);

  class Flat implements Tax {
    @Override
    public int percent(URL url) {
      return 19;
    }
  }
}
