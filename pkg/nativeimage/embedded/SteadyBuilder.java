import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.FieldModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import jdk.vm.ci.meta.JavaMethod;

/**
 * Copies those classes of this GraalVM through which the clock, memory addresses and other threads
 * reach an image, and takes that dependence out of the copies. The arguments are a directory, which
 * gets one folder for --patch-module per module, and 16 hex digits that stand for the image's inputs.
 *
 * <p>The builder compiles the JDK that it runs on, so an edit must be to code that runs only at
 * build time, or keep to that code's specification, as those to Class and ModuleReferenceImpl do.
 */
public final class SteadyBuilder {
  private static final String BASE = "java.base";
  private static final String JVMCI = "jdk.internal.vm.ci";
  private static final String BUILDER = "org.graalvm.nativeimage.builder";
  private static final long JDK_25_RELEASED = Instant.parse("2025-09-16T00:00:00Z").toEpochMilli();

  private final Path out;
  private final ModuleFinder modules;

  private SteadyBuilder(Path out) {
    this.out = out;
    Path builder = Path.of(System.getProperty("java.home"), "lib", "svm", "builder", "svm.jar");
    modules = ModuleFinder.compose(ModuleFinder.ofSystem(), ModuleFinder.of(builder));
  }

  public static void main(String[] args) throws IOException {
    new SteadyBuilder(Path.of(args[0])).write(Long.parseUnsignedLong(args[1], 16));
  }

  private void write(long fingerprint) throws IOException {
    // The order of Set.of and Map.of is seeded from the clock.
    editInitializer(BASE, "java/util/ImmutableCollections", "nanoTime", (code, call) -> code.lconst_1());

    // These keep the time at which they were initialized, and work with any past one.
    for (String name : new String[] {"java/time/Clock", "sun/util/calendar/ZoneInfoFile"}) {
      editInitializer(BASE, name, "currentTimeMillis", (code, call) -> code.loadConstant(JDK_25_RELEASED));
    }

    // By this random number an executable tells its own file from another.
    editInitializer(BUILDER, "com/oracle/svm/core/posix/linux/LinuxImageHeapProvider", "nextLong", (code, call) -> code.pop().loadConstant(fingerprint));

    // Resources carry the time of the build. To a URLConnection, 0 means that it is not known.
    editCalls(BUILDER, "com/oracle/svm/core/jdk/Resources", Set.of("getTime"), (code, call) -> code.pop().lconst_0());

    // Method types are interned softly, not weakly: each time one is collected, its classes are generated again.
    editInitializer(BASE, "java/lang/invoke/MethodType", "create", (code, call) -> code.swap().pop().iconst_1().swap().with(call));

    // Initializing this class would give the common pool two workers.
    editInitializer(BASE, "java/util/concurrent/CompletableFuture", "asyncCommonPool",
        (code, call) -> code.invokestatic(call.owner().asSymbol(), "commonPool", call.typeSymbol()));

    // The timer that prints progress marks links code beside the main thread. Now it never fires.
    editCalls(BUILDER, "com/oracle/svm/hosted/ProgressReporter$StagePrinter", Set.of("scheduleAtFixedRate"), (code, call) -> {
      int unit = code.allocateLocal(TypeKind.REFERENCE);
      code.astore(unit).pop2().pop2().loadConstant(Long.MAX_VALUE).lconst_1().aload(unit).with(call);
    });

    // This call comes before the builder starts any thread.
    Consumer<CodeBuilder> startReapers = helper(BASE, "java.lang.SteadyReapers", "startReapers");
    editCalls(BUILDER, "com/oracle/svm/hosted/NativeImageGeneratorRunner", Set.of("setCommonPoolParallelism"),
        (code, call) -> startReapers.accept(code.with(call)));

    // HotSpot lists a class's methods by the addresses of their names.
    sortResults(BASE, "java/lang/Class", "java.lang.SteadyOrder", "sortExecutables",
        Set.of("getDeclaredMethods0", "getDeclaredConstructors0"));
    sortResults(JVMCI, "jdk/vm/ci/hotspot/HotSpotResolvedObjectTypeImpl", "jdk.vm.ci.hotspot.SteadyOrder", "sortMethods",
        Set.of("getDeclaredMethods", "getDeclaredConstructors", "getAllMethods"));

    // The same order numbers the methods. An image has no use for the numbers.
    resetSlot("com/oracle/svm/core/reflect/target/Target_java_lang_reflect_Method");
    resetSlot("com/oracle/svm/core/reflect/target/Target_java_lang_reflect_Constructor");

    // A module's hash has its path in it, and a method's is its address.
    replaceHashCode(BASE, "jdk/internal/module/ModuleReferenceImpl", "moduleHash");
    replaceHashCode(JVMCI, "jdk/vm/ci/hotspot/HotSpotResolvedJavaMethodImpl", "methodHash");

    // A hidden class has its address in its name. The builder renames only some kinds of them.
    Consumer<CodeBuilder> renumber = helper(BASE, "java.lang.SteadyNames", "renumber");
    editCalls(BASE, "java/lang/Class", Set.of("initClassName"), (code, call) -> {
      renumber.accept(code.with(call));
      code.dup().aload(0).swap().putfield(ConstantDescs.CD_Class, "name", ConstantDescs.CD_String);
    });
    editCalls(JVMCI, "jdk/vm/ci/hotspot/HotSpotJVMCIRuntime", Set.of("getSignatureName"), (code, call) -> renumber.accept(code.with(call)));
  }

  /** Code to copy. It runs while the JVM starts, so it can use no lambda and no string "+". */
  static final class Templates {
    static HashMap<String, String> numbers;

    static void sortExecutables(Object[] members) {
      TreeMap<String, Object> sorted = new TreeMap<>();
      for (Object member : members) {
        StringBuilder key = new StringBuilder(((Executable) member).getName());
        for (Class<?> parameter : ((Executable) member).getParameterTypes()) {
          key.append(';').append(parameter.getName());
        }
        if (member instanceof Method method) {
          key.append('/').append(method.getReturnType().getName());
        }
        sorted.put(key.toString(), member);
      }
      sorted.values().toArray(members);
    }

    static void sortMethods(Object[] methods) {
      TreeMap<String, Object> sorted = new TreeMap<>();
      for (Object element : methods) {
        JavaMethod method = (JavaMethod) element;
        sorted.put(method.getName().concat(method.getSignature().toMethodDescriptor()), method);
      }
      sorted.values().toArray(methods);
    }

    /** Starting the C compiler takes a new thread, and so a hash, unless one happens to be idle. */
    static void startReapers() throws ReflectiveOperationException {
      // A class's first use costs a hash in whichever thread comes first, and some are used only if a thread waits.
      for (String name : new String[] {
          "java.io.ByteArrayInputStream", "java.io.FileInputStream", "java.io.FileOutputStream", "java.lang.Process",
          "java.lang.ProcessBuilder", "java.lang.ProcessHandleImpl", "java.lang.ProcessImpl", "java.lang.Void",
          "java.lang.invoke.VarHandle", "java.util.concurrent.CompletableFuture", "java.util.concurrent.ForkJoinPool",
          "java.util.concurrent.ForkJoinWorkerThread", "java.util.concurrent.LinkedTransferQueue",
          "java.util.concurrent.SynchronousQueue", "java.util.concurrent.ThreadLocalRandom",
          "java.util.concurrent.ThreadPoolExecutor", "java.util.concurrent.TimeUnit",
          "java.util.concurrent.locks.AbstractQueuedSynchronizer", "java.util.concurrent.locks.LockSupport",
          "jdk.internal.event.ThreadSleepEvent", "jdk.internal.misc.Blocker", "jdk.internal.ref.Cleaner"}) {
        for (Class<?> member : Class.forName(name).getNestMembers()) {
          Class.forName(member.getName()).hashCode();
        }
      }
      Field field = Class.forName("java.lang.ProcessHandleImpl").getDeclaredField("processReaperExecutor");
      field.setAccessible(true);
      ThreadPoolExecutor reapers = (ThreadPoolExecutor) field.get(null);
      reapers.setCorePoolSize(16);
      reapers.prestartAllCoreThreads();
    }

    static int moduleHash(ModuleReference self) {
      return self.descriptor().name().hashCode();
    }

    static int methodHash(JavaMethod self) {
      return (self.getDeclaringClass().hashCode() * 31 + self.getName().hashCode()) * 31 + self.getSignature().hashCode();
    }

    /** Replaces the 16 digits of a hidden class's address with a serial number. */
    static String renumber(String name) {
      int end = name.endsWith(";") ? name.length() - 1 : name.length();
      int start = end - 16;
      if (!name.startsWith("/0x", start - 3) && !name.startsWith(".0x", start - 3)) {
        return name;
      }
      synchronized (Class.class) {
        if (numbers == null) {
          numbers = new HashMap<>();
        }
        String address = name.substring(start, end);
        String number = Integer.toHexString(numbers.size());
        numbers.putIfAbsent(address, "0".repeat(16 - number.length()).concat(number));
        return name.substring(0, start).concat(numbers.get(address)).concat(name.substring(end));
      }
    }
  }

  /** Writes a class that holds one template and its field, and returns the code that calls it. */
  private Consumer<CodeBuilder> helper(String module, String name, String template) throws IOException {
    ClassDesc helper = ClassDesc.of(name);
    MethodModel method = template(template);
    save(module, name.replace('.', '/'), ClassFile.of().build(helper, type -> {
      type.withField("numbers", ClassDesc.of("java.util.HashMap"), ClassFile.ACC_STATIC);
      type.withMethodBody(template, method.methodTypeSymbol(), ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC, code -> {
        for (CodeElement element : method.code().orElseThrow()) {
          if (element instanceof FieldInstruction field) {
            code.fieldAccess(field.opcode(), helper, field.name().stringValue(), field.typeSymbol());
          } else {
            code.with(element);
          }
        }
      });
    }));
    return code -> code.invokestatic(helper, template, method.methodTypeSymbol());
  }

  private void sortResults(String module, String name, String sorter, String template, Set<String> callees) throws IOException {
    Consumer<CodeBuilder> sort = helper(module, sorter, template);
    editCalls(module, name, callees, (code, call) -> sort.accept(code.with(call).dup()));
  }

  private void editCalls(String module, String name, Set<String> callees, BiConsumer<CodeBuilder, InvokeInstruction> edit) throws IOException {
    editCalls(module, name, method -> true, callees, edit);
  }

  private void editInitializer(String module, String name, String callee, BiConsumer<CodeBuilder, InvokeInstruction> edit) throws IOException {
    editCalls(module, name, method -> method.methodName().equalsString("<clinit>"), Set.of(callee), edit);
  }

  private void editCalls(String module, String name, Predicate<MethodModel> callers, Set<String> callees,
      BiConsumer<CodeBuilder, InvokeInstruction> edit) throws IOException {
    int[] edits = {0};
    transform(module, name, ClassTransform.transformingMethodBodies(callers, (code, element) -> {
      if (element instanceof InvokeInstruction call && callees.contains(call.name().stringValue())) {
        edits[0]++;
        edit.accept(code, call);
      } else {
        code.with(element);
      }
    }));
    if (edits[0] == 0) {
      throw new IllegalStateException(name + " calls none of " + callees);
    }
  }

  private void replaceHashCode(String module, String name, String template) throws IOException {
    CodeModel body = template(template).code().orElseThrow();
    method(read(module, name), "hashCode");
    transform(module, name, (type, element) -> {
      if (element instanceof MethodModel method && method.methodName().equalsString("hashCode")) {
        type.withMethodBody(method.methodName(), method.methodType(), method.flags().flagsMask(), code -> body.forEach(code));
      } else {
        type.with(element);
      }
    });
  }

  /** Gives the field "slot" the annotations by which the builder resets the field "genericInfo". */
  private void resetSlot(String name) throws IOException {
    FieldModel reset = read(BUILDER, name).fields().stream().filter(field -> field.fieldName().equalsString("genericInfo")).findFirst()
        .orElseThrow(() -> new IllegalStateException(name + " has no field genericInfo"));
    transform(BUILDER, name, ClassTransform
        .dropping(element -> element instanceof FieldModel field && field.fieldName().equalsString("slot"))
        .andThen(ClassTransform.endHandler(type -> type.withField("slot", ConstantDescs.CD_int, reset::forEach))));
  }

  private void transform(String module, String name, ClassTransform transform) throws IOException {
    // Stack maps need the superclasses of the builder's classes, which this JVM has not loaded.
    ClassHierarchyResolver hierarchy = ClassHierarchyResolver.defaultResolver().orElse(ClassHierarchyResolver.ofResourceParsing(type -> {
      String descriptor = type.descriptorString();
      try {
        return new ByteArrayInputStream(bytes(module, descriptor.substring(1, descriptor.length() - 1)));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }));
    save(module, name, ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(hierarchy)).transformClass(read(module, name), transform));
  }

  private static MethodModel template(String name) throws IOException {
    ClassFile withoutLines = ClassFile.of(ClassFile.DebugElementsOption.DROP_DEBUG, ClassFile.LineNumbersOption.DROP_LINE_NUMBERS);
    try (InputStream in = Templates.class.getResourceAsStream("SteadyBuilder$Templates.class")) {
      return method(withoutLines.parse(in.readAllBytes()), name);
    }
  }

  private static MethodModel method(ClassModel type, String name) {
    return type.methods().stream().filter(method -> method.methodName().equalsString(name)).findFirst()
        .orElseThrow(() -> new IllegalStateException(type.thisClass().asInternalName() + " has no method " + name));
  }

  private ClassModel read(String module, String name) throws IOException {
    return ClassFile.of().parse(bytes(module, name));
  }

  /** Returns a class with the edits so far. */
  private byte[] bytes(String module, String name) throws IOException {
    Path edited = out.resolve(module).resolve(name + ".class");
    if (Files.exists(edited)) {
      return Files.readAllBytes(edited);
    }
    try (ModuleReader reader = modules.find(module).orElseThrow(() -> new IOException("no module " + module)).open();
        InputStream in = reader.open(name + ".class").orElseThrow(() -> new IOException("no class " + name))) {
      return in.readAllBytes();
    }
  }

  private void save(String module, String name, byte[] content) throws IOException {
    Path file = out.resolve(module).resolve(name + ".class");
    Files.createDirectories(file.getParent());
    Files.write(file, content);
  }
}
