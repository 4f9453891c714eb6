package cases;

import static cases.Main.run;

import java.util.concurrent.Callable;

/** Whether a call runs, and whether its failure matters. */
final class Reach {
  private static final ClassLoader LOADER = Reach.class.getClassLoader();

  static void cases() {
    Step step = new Used();
    run(() -> step.take());
    run(new Callback());
    run(() -> Lazy.TYPE);
    run(() -> Early.TYPE);
    run(() -> Guarded.choose() != null);
    run(() -> probe());
    run(() -> probeThroughCall());
  }

  private static Object probe() {
    try {
      return LOADER.loadClass("cases.Reach$Probed"); // warning Reach$Probed
    } catch (ClassNotFoundException | LinkageError e) {
      return "fallback";
    }
  }

  private static Object probeThroughCall() {
    try {
      return load();
    } catch (ReflectiveOperationException e) {
      return "fallback";
    }
  }

  private static Object load() throws ClassNotFoundException {
    return LOADER.loadClass("cases.Reach$ProbedByCaller"); // warning Reach$ProbedByCaller
  }

  static Object neverCalled() throws Exception {
    return LOADER.loadClass("cases.Reach$Dead");
  }

  interface Step { Object take() throws Exception; }

  static class Used implements Step {
    @Override
    public Object take() throws Exception {
      return LOADER.loadClass("cases.Reach$Dispatched"); // error Reach$Dispatched
    }
  }

  static class NeverCreated implements Step {
    @Override
    public Object take() throws Exception {
      return LOADER.loadClass("cases.Reach$Dead");
    }
  }

  static class Callback implements Callable<Object> {
    @Override
    public Object call() throws Exception {
      return LOADER.loadClass("cases.Reach$CalledBack"); // error Reach$CalledBack
    }
  }

  static class Lazy {
    static final Object TYPE = Class.forName(Lazy.class.getModule(), "cases.Reach$Initialized").getName(); // error Reach$Initialized
  }

  /** Is initialized at build time, on a JVM. */
  static class Early {
    static final Object TYPE = Class.forName(Early.class.getModule(), "cases.Reach$Dead").getName();
  }

  static class Guarded {
    static Object choose() throws Exception {
      return System.getProperty("org.graalvm.nativeimage.imagecode") != null ? "native" : onJvm();
    }

    static Object onJvm() throws Exception {
      return LOADER.loadClass("cases.Reach$OnJvm"); // warning Reach$OnJvm
    }
  }

  /** Has hints, but nothing is seen to call it. */
  public static class Hinted {
    public Object perhaps() throws Exception {
      return LOADER.loadClass("cases.Reach$Perhaps"); // warning Reach$Perhaps
    }
  }

  static class Probed {}
  static class ProbedByCaller {}
  static class Dead {}
  static class OnJvm {}
  static class Dispatched {}
  static class CalledBack {}
  static class Initialized {}
  static class Perhaps {}
}
