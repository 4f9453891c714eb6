package example;

import com.alibaba.csp.sentinel.slots.block.flow.FlowRule;
import com.alibaba.csp.sentinel.slots.block.flow.FlowRuleManager;
import java.util.List;
import org.apache.dubbo.rpc.model.ApplicationModel;

/** Lets the application's entry "statements-per-second" in the configuration centre set a Sentinel flow rule. */
final class Limits {
  static void follow(ApplicationModel dubbo) {
    dubbo.modelEnvironment().getDynamicConfiguration().orElseThrow().addListener("statements-per-second", dubbo.getApplicationName(), change ->
        FlowRuleManager.loadRules(List.of(new FlowRule("example.Account:statement()").setCount(Double.parseDouble(change.getContent())))));
  }
}
