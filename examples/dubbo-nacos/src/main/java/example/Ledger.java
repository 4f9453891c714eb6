package example;

import java.util.HashMap;
import java.util.Map;
import org.apache.dubbo.config.annotation.DubboService;
import org.apache.seata.core.context.RootContext;
import org.apache.seata.rm.tcc.api.BusinessActionContext;
import org.apache.seata.rm.tcc.api.LocalTCC;
import org.apache.seata.rm.tcc.api.TwoPhaseBusinessAction;

/** Takes part in Seata's transactions in TCC mode: the coordinator later calls confirm or cancel. */
@DubboService
@LocalTCC
public class Ledger implements Account {
  private final Map<String, Integer> reserved = new HashMap<>();
  private int available = 10;
  private int confirmed;
  private int cancelled;

  @Override
  @TwoPhaseBusinessAction(name = "withdraw", commitMethod = "confirm", rollbackMethod = "cancel")
  public synchronized void withdraw(int amount) {
    if (amount > available) {
      throw new IllegalStateException("only " + available + " left");
    }
    available -= amount;
    reserved.put(RootContext.getXID(), amount);
  }

  public synchronized boolean confirm(BusinessActionContext context) {
    confirmed += reserved.remove(context.getXid()) == null ? 0 : 1;
    return true;
  }

  public synchronized boolean cancel(BusinessActionContext context) {
    if (reserved.remove(context.getXid()) instanceof Integer amount) {
      available += amount;
      cancelled++;
    }
    return true;
  }

  @Override
  public synchronized String statement() {
    return available + " left, " + confirmed + " confirmed, " + cancelled + " cancelled";
  }
}
