package example.faults.dubbo;

import static example.faults.Case.expect;

import example.faults.Case;
import java.util.List;
import org.apache.dubbo.common.json.impl.FastJson2Impl;
import org.apache.dubbo.common.serialize.fastjson2.Fastjson2CreatorManager;
import org.apache.dubbo.common.serialize.fastjson2.Fastjson2SecurityManager;
import org.apache.dubbo.common.utils.JsonUtils;
import org.apache.dubbo.rpc.model.FrameworkModel;

/**
 * Dubbo looks for fastjson2 by name, twice, and BUILD.bazel hides the hints for that. Either fault
 * would hide all others, so each is stepped around unless it is the selected case.
 */
public class Probes {
  static final List<Case> ALL =
      List.of(
          new JsonFramework(),
          new FirstCall());

  private static boolean chooseJson = true;
  private static boolean addManagers = true;

  /** Without the superclass's @Activate, which holds the probe, it is used only when asked for by name. */
  public static class UnprobedJson extends FastJson2Impl {}

  private static class JsonChoice extends JsonUtils {
    static void fastjson2() {
      setJson(new FastJson2Impl());
    }
  }

  static void stepAround() {
    if (chooseJson) {
      JsonChoice.fastjson2();
      System.setProperty("dubbo.protocol.triple.rest.json-framework", "unprobed");
    }
    if (addManagers) {
      FrameworkModel model = FrameworkModel.defaultModel();
      model.getBeanFactory().getOrRegisterBean(Fastjson2CreatorManager.class, type -> new Fastjson2CreatorManager(model));
      model.getBeanFactory().getOrRegisterBean(Fastjson2SecurityManager.class, type -> new Fastjson2SecurityManager(model));
    }
  }

  static class JsonFramework implements Case.StartUp {
    @Override
    public List<String> subjects() {
      return List.of("com.alibaba.fastjson2.JSON");
    }

    @Override
    public void prepare() {
      chooseJson = false;
    }

    @Override
    public void run() throws Throwable {
      expect("[1]", JsonUtils.toJson(List.of(1)));
    }
  }

  static class FirstCall implements Case.StartUp {
    @Override
    public List<String> subjects() {
      return List.of("com.alibaba.fastjson2.JSONB", "org.apache.dubbo.common.serialize.fastjson2.Fastjson2ScopeModelInitializer");
    }

    @Override
    public void prepare() {
      addManagers = false;
    }

    @Override
    public void run() throws Throwable {
      expect("ping", Calls.echo().echo("ping"));
    }
  }
}
