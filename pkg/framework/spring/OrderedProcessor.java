import static org.springframework.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.util.Comparator;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.ClassWriter;
import org.springframework.asm.MethodVisitor;

/**
 * Runs Spring Boot's processor so that its output does not depend on the order in which the JVM lists
 * methods and constructors. That order follows memory addresses, and CGLIB numbers methods by it.
 */
public class OrderedProcessor {
  private static final ClassLoader LOADER = ClassLoader.getSystemClassLoader();
  private static final String HOLDER = "org/springframework/util/AotMemberOrder";
  private static final String COMPARATOR = "Ljava/util/Comparator;";

  public static void main(String[] args) {
    Thread thread = Thread.currentThread();
    thread.setContextClassLoader(LOADER);
    int status = 0;
    try {
      defineOrder();
      sortMembersIn("util/ReflectionUtils", "util.Assert");
      sortMembersIn("cglib/core/ReflectUtils", "cglib.core.Predicate");
      sortMembersIn("cglib/reflect/FastClassEmitter", "cglib.reflect.FastMember");
      sortMembersIn("cglib/proxy/Enhancer", "cglib.proxy.Callback");
      org.springframework.boot.SpringApplicationAotProcessor.main(args);
    } catch (Throwable failure) {
      status = 1;
      // Spring installs a handler that keeps quiet about what it has already explained.
      thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
    }
    // Threads that the application left running would keep the JVM alive.
    System.exit(status);
  }

  /** Puts a comparator where Spring's classes, which cannot see this one, can reach it. */
  private static void defineOrder() throws ReflectiveOperationException {
    var holder = new ClassWriter(0);
    holder.visit(V17, ACC_PUBLIC, HOLDER, null, "java/lang/Object", null);
    holder.visitField(ACC_PUBLIC | ACC_STATIC, "order", COMPARATOR, null, null);
    define(holder, "util.Assert").getField("order").set(null, Comparator.comparing(Object::toString));
  }

  /** Loads a class of Spring's with a sort after each call that lists members. */
  private static void sortMembersIn(String name, String neighbour) throws Exception {
    var reader = new ClassReader(LOADER.getResourceAsStream("org/springframework/" + name + ".class"));
    var writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    reader.accept(
        new ClassVisitor(ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(int access, String method, String type, String signature, String[] thrown) {
            return new Sorter(super.visitMethod(access, method, type, signature, thrown));
          }
        },
        0);
    define(writer, neighbour);
  }

  /** Defines a class in the package of an existing one. */
  private static Class<?> define(ClassWriter writer, String neighbour) throws ReflectiveOperationException {
    Class<?> existing = LOADER.loadClass("org.springframework." + neighbour);
    return MethodHandles.privateLookupIn(existing, MethodHandles.lookup()).defineClass(writer.toByteArray());
  }

  private static class Sorter extends MethodVisitor {
    Sorter(MethodVisitor next) {
      super(ASM9, next);
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String type, boolean isInterface) {
      super.visitMethodInsn(opcode, owner, name, type, isInterface);
      if (owner.equals("java/lang/Class") && name.matches("get(Declared)?(Methods|Constructors)")) {
        super.visitInsn(DUP);
        super.visitFieldInsn(GETSTATIC, HOLDER, "order", COMPARATOR);
        super.visitMethodInsn(INVOKESTATIC, "java/util/Arrays", "sort", "([Ljava/lang/Object;" + COMPARATOR + ")V", false);
      }
    }
  }
}
