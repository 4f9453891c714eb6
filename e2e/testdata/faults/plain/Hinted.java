package example.faults.plain;

import static example.faults.Case.configured;
import static example.faults.Case.expect;

import example.faults.Case;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Reflection with hints, in BUILD.bazel and the JSON files, that do or do not cover it. */
class Hinted {
  static final List<Case> ALL =
      List.of(
          new QueriedOnly(),
          new InheritedField(),
          new MistypedClass(),
          new StaleSignature(),
          new ConditionNotYetReached(),
          new ProxyInOtherOrder(),
          new HintedMembers(),
          new ConditionReached(),
          new HintedProxy());

  private static final InvocationHandler ANSWER = (proxy, method, arguments) -> "answer";

  static class QueriedOnly implements Case.Fault {
    static class Job {
      String start() {
        return "started";
      }
    }

    @Override
    public void run() throws Throwable {
      expect("started", Job.class.getDeclaredMethod(configured("start")).invoke(new Job()));
    }
  }

  static class InheritedField implements Case.Fault {
    static class Entity {
      long id;
    }

    static class User extends Entity {
      String name;
    }

    @Override
    public void run() throws Throwable {
      var names = new ArrayList<String>();
      for (Class<?> type = configured(User.class); type != Object.class; type = type.getSuperclass()) {
        Arrays.stream(type.getDeclaredFields()).map(Field::getName).forEach(names::add);
      }
      expect(List.of("name", "id"), names);
    }
  }

  static class MistypedClass implements Case.Fault {
    static class Customer {}

    @Override
    public void run() throws Throwable {
      Class.forName(configured("example.faults.plain.Hinted$MistypedClass$Customer"));
    }
  }

  /** The hint has the parameters that the method once had. */
  static class StaleSignature implements Case.Fault {
    static class Mailer {
      long send(long id) {
        return id;
      }
    }

    @Override
    public void run() throws Throwable {
      expect(1L, Mailer.class.getDeclaredMethod(configured("send"), long.class).invoke(new Mailer(), 1L));
    }
  }

  /** The condition's class is in the image, but is initialized only after the lookup. */
  static class ConditionNotYetReached implements Case.Fault {
    static class Late {
      static final long STARTED = System.nanoTime();
    }

    static class Plugin {}

    @Override
    public void run() throws Throwable {
      Class.forName(configured("example.faults.plain.Hinted$ConditionNotYetReached$Plugin"));
      configured(Late.STARTED);
    }
  }

  static class ProxyInOtherOrder implements Case.Fault {
    interface Reads {}

    interface Writes {}

    @Override
    public void run() throws Throwable {
      Class<?>[] interfaces = {configured(Writes.class), configured(Reads.class)};
      expect(true, Proxy.newProxyInstance(Reads.class.getClassLoader(), interfaces, ANSWER) instanceof Reads);
    }
  }

  static class HintedMembers implements Case.Control {
    static class Job {
      String state = "new";

      void start() {
        state = "started";
      }
    }

    @Override
    public void run() throws Throwable {
      Class<?> type = Class.forName(configured("example.faults.plain.Hinted$HintedMembers$Job"));
      Object job = type.getDeclaredConstructor().newInstance();
      type.getDeclaredMethods()[0].invoke(job);
      expect("started", type.getDeclaredField("state").get(job));
    }
  }

  static class ConditionReached implements Case.Control {
    static class Early {
      static final long STARTED = System.nanoTime();
    }

    static class Plugin {}

    @Override
    public void run() throws Throwable {
      configured(Early.STARTED);
      Class.forName(configured("example.faults.plain.Hinted$ConditionReached$Plugin"));
    }
  }

  static class HintedProxy implements Case.Control {
    interface Asks {
      String ask();
    }

    @Override
    public void run() throws Throwable {
      Class<?>[] interfaces = {configured(Asks.class)};
      expect("answer", ((Asks) Proxy.newProxyInstance(Asks.class.getClassLoader(), interfaces, ANSWER)).ask());
    }
  }
}
