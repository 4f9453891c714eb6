package example;

import org.apache.dubbo.config.annotation.DubboReference;
import org.apache.seata.spring.annotation.GlobalTransactional;
import org.springframework.stereotype.Component;

@Component
public class Checkout {
  @DubboReference(group = "wallet", retries = 0)
  Account wallet;

  @DubboReference(group = "stock", retries = 0)
  Account stock;

  @GlobalTransactional
  public String buy(int count, boolean regret) {
    wallet.withdraw(2 * count);
    stock.withdraw(count);
    if (regret) {
      throw new IllegalStateException("regretted");
    }
    return "bought";
  }

  public String statements() {
    return "wallet: " + wallet.statement() + "; stock: " + stock.statement();
  }
}
