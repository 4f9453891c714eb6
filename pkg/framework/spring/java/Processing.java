package rulesaot.spring;

import static org.springframework.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import java.util.stream.Collector;
import java.util.stream.Collectors;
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
      keepOrder("boot/context/properties/EnableConfigurationPropertiesRegistrar", "boot.context.properties.EnableConfigurationProperties");
      keepOrder("data/repository/config/RepositoryConfigurationExtensionSupport", "data.repository.config.BootstrapMode");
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

  /** Changes a class, if it is there, that registers beans in the order of identity hash codes. */
  private static void keepOrder(String name, String neighbour) throws Exception {
    if (LOADER.getResource("org/springframework/" + name + ".class") != null) {
      rewrite(name, neighbour, OrderedSets::new);
    }
  }

  /** Is called from the rewritten classes. */
  public static <T> Collector<T, ?, Set<T>> toSet() {
    return Collectors.toCollection(LinkedHashSet::new);
  }

  /** Makes each HashSet a linked one. */
  private static class OrderedSets extends MethodVisitor {
    OrderedSets(MethodVisitor next) {
      super(ASM9, next);
    }

    private static String linked(String type) {
      return type.equals("java/util/HashSet") ? "java/util/LinkedHashSet" : type;
    }

    @Override
    public void visitTypeInsn(int opcode, String type) {
      super.visitTypeInsn(opcode, opcode == NEW ? linked(type) : type);
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String type, boolean isInterface) {
      boolean collects = owner.equals("java/util/stream/Collectors") && name.equals("toSet");
      super.visitMethodInsn(opcode, collects ? "rulesaot/spring/Processing" : name.equals("<init>") ? linked(owner) : owner, name, type, isInterface);
    }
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
