package example.xml;

import java.math.BigDecimal;
import java.util.Map;
import org.springframework.beans.factory.annotation.Value;

public class Books implements Ledger {
  private Map<String, BigDecimal> amounts;

  @Value("${currency:EUR}")
  private String currency;

  public void setAmounts(Map<String, BigDecimal> amounts) {
    this.amounts = amounts;
  }

  @Override
  public Balance balance(String account) {
    return new Balance(account, amounts.get(account), currency, ProcessHandle.current().pid());
  }
}
