package rulesaot.recorder;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.LinkedHashSet;
import java.util.Set;

/** Puts the hooks into the JDK as the JVM starts. It must be on the boot class path. */
public final class Agent implements ClassFileTransformer {
  private Agent() {}

  public static void premain(String directory, Instrumentation instrumentation) throws Exception {
    Recorder.start(directory);
    Set<Class<?>> owners = new LinkedHashSet<>();
    for (Hook hook : Hook.ALL) {
      owners.add(Class.forName(hook.owner.replace('/', '.'), false, null));
    }
    Weaver.prepare(instrumentation);
    instrumentation.addTransformer(new Agent(), true);
    instrumentation.retransformClasses(owners.toArray(new Class<?>[0]));
    for (Hook hook : Hook.ALL) {
      if (!hook.woven) {
        Log.abort("this JDK has no method " + hook.names + " in " + hook.owner);
      }
    }
  }

  @Override
  public byte[] transform(ClassLoader loader, String name, Class<?> previous, ProtectionDomain domain, byte[] file) {
    try {
      if (loader == null) {
        return previous == null ? null : Weaver.weaveHooks(name, file);
      }
      return mayCallLoadClass(file) ? Weaver.weaveLoadClassCalls(file) : null;
    } catch (RuntimeException | LinkageError e) {
      // The JVM would go on in silence. It is for the JVM to refuse a program's broken class.
      if (loader == null) {
        Log.abort("cannot change " + name + ": " + e);
      }
      return null;
    }
  }

  private static boolean mayCallLoadClass(byte[] file) {
    return new String(file, StandardCharsets.ISO_8859_1).contains("\0\t" + Hook.LOAD_CLASS);
  }
}
