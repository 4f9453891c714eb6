package rulesaot.recorder;

import java.lang.instrument.Instrumentation;
import java.util.Map;
import java.util.Set;
import jdk.internal.org.objectweb.asm.ClassReader;
import jdk.internal.org.objectweb.asm.ClassVisitor;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;

/** Inserts the calls of {@link Recorder} with the copy of ASM that JDK 17 to 23 have. */
final class Weaver {
  private Weaver() {}

  static void prepare(Instrumentation instrumentation) {
    Map<String, Set<Module>> exports = Map.of("jdk.internal.org.objectweb.asm", Set.of(Weaver.class.getModule()));
    instrumentation.redefineModule(Object.class.getModule(), Set.of(), exports, Map.of(), Set.of(), Map.of());
  }

  static byte[] weaveLoadClassCalls(byte[] file) {
    return weaveHooks(null, file);
  }

  /** The owner is the JDK's class that gets hooks, or null for a program's class. */
  static byte[] weaveHooks(String owner, byte[] file) {
    return Visitor.weave(owner, file);
  }

  // A class of its own, so that nothing of ASM is linked before it is exported.
  private static final class Visitor extends ClassVisitor {
    private final String owner;

    private Visitor(String owner, ClassWriter writer) {
      super(Opcodes.ASM8, writer);
      this.owner = owner;
    }

    static byte[] weave(String owner, byte[] file) {
      ClassReader reader = new ClassReader(file);
      // The inserted code has no branch, so the old stack maps hold.
      ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
      reader.accept(new Visitor(owner, writer), 0);
      return writer.toByteArray();
    }

    @Override
    public MethodVisitor visitMethod(int flags, String name, String descriptor, String signature, String[] thrown) {
      MethodVisitor next = super.visitMethod(flags, name, descriptor, signature, thrown);
      Hook hook = Hook.find(owner, name, descriptor);
      return hook == null && owner != null ? next : new Inserter(hook, next);
    }
  }

  private static final class Inserter extends MethodVisitor {
    private final Hook hook;

    Inserter(Hook hook, MethodVisitor next) {
      super(Opcodes.ASM8, next);
      this.hook = hook;
    }

    @Override
    public void visitCode() {
      super.visitCode();
      if (hook != null && !hook.onReturn) {
        call(hook);
      }
    }

    @Override
    public void visitInsn(int opcode) {
      if (hook != null && hook.onReturn && opcode == Opcodes.ARETURN) {
        call(hook);
      }
      super.visitInsn(opcode);
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
      super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
      if (hook == null
          && opcode == Opcodes.INVOKEVIRTUAL
          && name.equals(Hook.LOAD_CLASS)
          && descriptor.equals(Hook.LOAD_CLASS_TYPE)) {
        call(Hook.AFTER_LOAD_CLASS);
      }
    }

    private void call(Hook called) {
      if (called.onReturn) {
        mv.visitInsn(Opcodes.DUP);
      }
      for (int slot : called.slots) {
        mv.visitVarInsn(Opcodes.ALOAD, slot);
      }
      mv.visitMethodInsn(Opcodes.INVOKESTATIC, Hook.RECORDER, called.recorderMethod, called.recorderDescriptor(), false);
    }
  }
}
