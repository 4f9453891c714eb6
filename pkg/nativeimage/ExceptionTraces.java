package rulesaot;

import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import org.graalvm.nativeimage.ImageSingletons;
import org.graalvm.nativeimage.hosted.Feature;

/**
 * In the methods that the collector may call, the builder throws a shared NullPointerException, and
 * so on, with no message or stack trace. By the reachability analysis that is most of the program,
 * since any toString or run may be called. This takes out what the VM reaches only by a virtual call
 * of a method that is not its own. It uses reflection, since the builder's classes are no API.
 */
public final class ExceptionTraces implements Feature {
  private static final String META = "com.oracle.graal.pointsto.meta.";
  private static final String VM_METHOD = "(com\\.oracle\\.svm|org\\.graalvm\\.nativeimage)\\..*";

  @Override
  public String getDescription() {
    return "Keeps the stack traces of exceptions in a quick build";
  }

  @Override
  public void beforeCompilation(BeforeCompilationAccess access) {
    try {
      Object callees = ImageSingletons.lookup(Class.forName("com.oracle.svm.core.heap.RestrictHeapAccessCallees"));
      Field restrictions = callees.getClass().getDeclaredField("calleeToCallerMap");
      restrictions.setAccessible(true);
      restrictions.set(callees, narrow((Map<?, ?>) restrictions.get(callees)));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Takes and returns the restriction of each method. */
  private static Map<Object, Object> narrow(Map<?, ?> all) throws ReflectiveOperationException {
    var kept = new HashMap<Object, Object>();
    var callers = new ArrayDeque<Object>();
    for (var entry : all.entrySet()) {
      Object restriction = entry.getValue();
      String type = restriction.getClass().getName();
      if (get(type, restriction, "getCaller") == null) { // An annotation restricts it, or frees it.
        kept.put(entry.getKey(), restriction);
        if (!get(type, restriction, "getAccess").toString().equals("UNRESTRICTED")) {
          callers.add(entry.getKey());
        }
      }
    }
    while (!callers.isEmpty()) {
      for (Object call : (Iterable<?>) get(META + "AnalysisMethod", callers.remove(), "getInvokes")) {
        Object target = get(META + "InvokeInfo", call, "getTargetMethod");
        if (get(META + "InvokeInfo", call, "isDirectInvoke").equals(true)
            || get(META + "AnalysisMethod", target, "getQualifiedName").toString().matches(VM_METHOD)) {
          for (Object callee : (Iterable<?>) get(META + "InvokeInfo", call, "getOriginalCallees")) {
            if (all.containsKey(callee) && kept.putIfAbsent(callee, all.get(callee)) == null) {
              callers.add(callee);
            }
          }
        }
      }
    }
    return kept;
  }

  private static Object get(String type, Object object, String getter) throws ReflectiveOperationException {
    return Class.forName(type).getMethod(getter).invoke(object);
  }
}
