package rulesaot.recorder;

import java.lang.classfile.Attributes;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassElement;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.Instruction;
import java.lang.classfile.MethodModel;
import java.lang.classfile.MethodTransform;
import java.lang.classfile.Opcode;
import java.lang.classfile.attribute.StackMapTableAttribute;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.instrument.Instrumentation;

/** Inserts the calls of {@link Recorder} with the Class-File API, which JDK 24 and later have. */
final class Weaver implements ClassTransform {
  // The inserted code has no branch, so the old stack maps hold. New ones would need other classes.
  private static final ClassFile FILES = ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS);

  /** The JDK's class that gets hooks, or null for a program's class. */
  private final String owner;

  private Weaver(String owner) {
    this.owner = owner;
  }

  static void prepare(Instrumentation unused) {}

  static byte[] weaveHooks(String owner, byte[] file) {
    return FILES.transformClass(FILES.parse(file), new Weaver(owner));
  }

  static byte[] weaveLoadClassCalls(byte[] file) {
    return weaveHooks(null, file);
  }

  @Override
  public void accept(ClassBuilder builder, ClassElement element) {
    if (element instanceof MethodModel method && method.code().isPresent()) {
      CodeModel code = method.code().get();
      Hook hook = Hook.find(owner, method.methodName().stringValue(), method.methodType().stringValue());
      if (hook != null || owner == null && callsLoadClass(code)) {
        builder.transformMethod(method, MethodTransform.transformingCode(new Inserter(hook, code)));
        return;
      }
    }
    builder.with(element);
  }

  private static boolean callsLoadClass(CodeModel code) {
    for (CodeElement element : code) {
      if (isLoadClass(element)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isLoadClass(CodeElement element) {
    return element instanceof InvokeInstruction call
        && call.opcode() == Opcode.INVOKEVIRTUAL
        && call.name().equalsString(Hook.LOAD_CLASS)
        && call.type().equalsString(Hook.LOAD_CLASS_TYPE);
  }

  private record Inserter(Hook hook, CodeModel code) implements CodeTransform {
    @Override
    public void atStart(CodeBuilder builder) {
      if (hook != null && !hook.onReturn) {
        call(builder, hook);
      }
    }

    @Override
    public void accept(CodeBuilder builder, CodeElement element) {
      if (hook != null && hook.onReturn && element instanceof Instruction i && i.opcode() == Opcode.ARETURN) {
        call(builder, hook);
      }
      builder.with(element);
      if (hook == null && isLoadClass(element)) {
        call(builder, Hook.AFTER_LOAD_CLASS);
      }
    }

    @Override
    public void atEnd(CodeBuilder builder) {
      StackMapTableAttribute frames = code.findAttribute(Attributes.stackMapTable()).orElse(null);
      if (frames != null) {
        builder.with(StackMapTableAttribute.of(frames.entries()));
      }
    }
  }

  private static void call(CodeBuilder builder, Hook hook) {
    if (hook.onReturn) {
      builder.dup();
    }
    for (int slot : hook.slots) {
      builder.aload(slot);
    }
    MethodTypeDesc type = MethodTypeDesc.ofDescriptor(hook.recorderDescriptor());
    builder.invokestatic(ClassDesc.ofInternalName(Hook.RECORDER), hook.recorderMethod, type);
  }
}
