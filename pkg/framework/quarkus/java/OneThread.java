package rulesaot.quarkus;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Makes a pool of one thread run Quarkus's build steps in a fixed order. A step waits for the tasks
 * that it gives to that pool, so it gets this executor instead, which runs them at once.
 */
public final class OneThread extends AbstractExecutorService {
  private static final String SELF = "rulesaot/quarkus/OneThread";

  private static volatile Thread starter;

  /** Rewrites the step's own copy of quarkus-builder. The calling thread must be the one to start the build. */
  static void install(Path builderJar) throws IOException {
    starter = Thread.currentThread();
    try (FileSystem jar = FileSystems.newFileSystem(builderJar)) {
      Path context = jar.getPath("io/quarkus/builder/BuildContext.class");
      ClassWriter rewritten = new ClassWriter(ClassWriter.COMPUTE_MAXS);
      new ClassReader(Files.readAllBytes(context)).accept(new Rewriter(rewritten), 0);
      Files.write(context, rewritten.toByteArray());
    }
  }

  private static final class Rewriter extends ClassVisitor {
    Rewriter(ClassVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] exceptions) {
      return new MethodVisitor(api, super.visitMethod(access, name, descriptor, signature, exceptions)) {
        @Override
        public void visitCode() {
          super.visitCode();
          if (name.equals("run")) {
            super.visitMethodInsn(Opcodes.INVOKESTATIC, SELF, "awaitFirstSteps", "()V", false);
          }
        }

        @Override
        public void visitInsn(int opcode) {
          if (name.equals("getExecutor") && opcode == Opcodes.ARETURN) {
            super.visitInsn(Opcodes.POP);
            super.visitMethodInsn(Opcodes.INVOKESTATIC, SELF, "executor", "()Ljava/util/concurrent/ExecutorService;", false);
          }
          super.visitInsn(opcode);
        }
      };
    }
  }

  /** Waits until all the first steps are queued, or those that follow one would get in among them. */
  public static void awaitFirstSteps() throws InterruptedException {
    while (starter != null && starter.getState() != Thread.State.WAITING) {
      Thread.sleep(1);
    }
    starter = null;
  }

  public static ExecutorService executor() {
    return new OneThread();
  }

  @Override
  public void execute(Runnable task) {
    task.run();
  }

  @Override
  public void shutdown() {}

  @Override
  public List<Runnable> shutdownNow() {
    return List.of();
  }

  @Override
  public boolean isShutdown() {
    return false;
  }

  @Override
  public boolean isTerminated() {
    return false;
  }

  @Override
  public boolean awaitTermination(long timeout, TimeUnit unit) {
    return true;
  }
}
