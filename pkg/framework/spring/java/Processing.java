package rulesaot.spring;

import static org.springframework.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.Comparator;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.ClassWriter;
import org.springframework.asm.MethodVisitor;

/**
 * Runs one of Spring's processors so that its output does not depend on the order in which the JVM lists
 * methods and constructors. That order follows memory addresses, and CGLIB numbers methods by it.
 */
public final class Processing {
  private static final ClassLoader LOADER = ClassLoader.getSystemClassLoader();

  /** Ends the JVM when the processor is done. */
  static void run(Callable<?> processor) {
    int status = 0;
    try {
      rewrite("util/ReflectionUtils", "util.Assert", Sorter::new);
      rewrite("cglib/core/ReflectUtils", "cglib.core.Predicate", Sorter::new);
      rewrite("cglib/reflect/FastClassEmitter", "cglib.reflect.FastMember", Sorter::new);
      rewrite("cglib/proxy/Enhancer", "cglib.proxy.Callback", Sorter::new);
      processor.call();
    } catch (Throwable failure) {
      status = 1;
      // Spring installs a handler that keeps quiet about what it has already explained.
      Thread thread = Thread.currentThread();
      thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
    }
    // Threads that the application left running would keep the JVM alive.
    System.exit(status);
  }

  /** Loads a class of Spring's with changed methods, through another class of its package. */
  static void rewrite(String name, String neighbour, UnaryOperator<MethodVisitor> change) throws Exception {
    var reader = new ClassReader(LOADER.getResourceAsStream("org/springframework/" + name + ".class"));
    var writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    reader.accept(
        new ClassVisitor(ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(int access, String method, String type, String signature, String[] thrown) {
            return change.apply(super.visitMethod(access, method, type, signature, thrown));
          }
        },
        0);
    Class<?> existing = LOADER.loadClass("org.springframework." + neighbour);
    MethodHandles.privateLookupIn(existing, MethodHandles.lookup()).defineClass(writer.toByteArray());
  }

  /** Is called from the rewritten classes. */
  public static void sort(Object[] members) {
    Arrays.sort(members, Comparator.comparing(Object::toString));
  }

  /** Adds a sort after each call that lists members. */
  private static class Sorter extends MethodVisitor {
    Sorter(MethodVisitor next) {
      super(ASM9, next);
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String type, boolean isInterface) {
      super.visitMethodInsn(opcode, owner, name, type, isInterface);
      if (owner.equals("java/lang/Class") && name.matches("get(Declared)?(Methods|Constructors)")) {
        super.visitInsn(DUP);
        super.visitMethodInsn(INVOKESTATIC, "rulesaot/spring/Processing", "sort", "([Ljava/lang/Object;)V", false);
      }
    }
  }
}
