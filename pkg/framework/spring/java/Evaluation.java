package rulesaot.spring;

import static org.springframework.asm.Opcodes.*;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.springframework.asm.MethodVisitor;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.core.type.ClassMetadata;
import org.springframework.core.type.MethodMetadata;

/** A condition that Spring asked about a class or a method. Boot's own report lacks profiles. */
public record Evaluation(Condition condition, ConditionContext context, AnnotatedTypeMetadata metadata, boolean matched) {
  private static final Queue<Evaluation> RECORDED = new ConcurrentLinkedQueue<>();
  private static final String CONDITION = "org/springframework/context/annotation/Condition";

  static void startRecording() throws Exception {
    Processing.rewrite("context/annotation/ConditionEvaluator", "context.annotation.Condition", next -> new MethodVisitor(ASM9, next) {
      @Override
      public void visitMethodInsn(int opcode, String owner, String name, String type, boolean isInterface) {
        if (owner.equals(CONDITION) && name.equals("matches")) {
          super.visitMethodInsn(INVOKESTATIC, "rulesaot/spring/Evaluation", "evaluate", "(L" + CONDITION + ";" + type.substring(1), false);
        } else {
          super.visitMethodInsn(opcode, owner, name, type, isInterface);
        }
      }
    });
  }

  /** Is called from the rewritten class. */
  public static boolean evaluate(Condition condition, ConditionContext context, AnnotatedTypeMetadata metadata) {
    boolean matched = condition.matches(context, metadata);
    if (metadata instanceof ClassMetadata || metadata instanceof MethodMetadata) {
      RECORDED.add(new Evaluation(condition, context, metadata, matched));
    }
    return matched;
  }

  static List<Evaluation> in(Environment environment) {
    return RECORDED.stream().filter(evaluation -> evaluation.context.getEnvironment() == environment).toList();
  }

  /** Returns the class and the method, which may be empty. */
  List<String> bean() {
    return metadata instanceof MethodMetadata method
        ? List.of(method.getDeclaringClassName(), method.getMethodName())
        : List.of(((ClassMetadata) metadata).getClassName(), "");
  }

  /** Reports whether a condition now gives this result. One that cannot be asked twice gives neither. */
  boolean gives(Condition asked, boolean result) {
    try {
      return asked.matches(context, metadata) == result;
    } catch (RuntimeException | LinkageError e) {
      return false;
    }
  }
}
