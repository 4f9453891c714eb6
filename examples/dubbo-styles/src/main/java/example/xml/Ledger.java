package example.xml;

import java.io.Serializable;
import java.math.BigDecimal;

public interface Ledger {
  Balance balance(String account);

  record Balance(String account, BigDecimal amount, String currency, long pid) implements Serializable {}
}
