import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import jdk.vm.ci.meta.JavaMethod;
import jdk.vm.ci.meta.JavaType;

/**
 * Copies those classes of this GraalVM through which the clock, memory addresses and other threads
 * reach an image, and takes that dependence out of the copies. The argument is a directory, which
 * gets one folder for --patch-module per module.
 *
 * <p>The builder compiles the JDK that it runs on, so an edit must be to code that runs only at
 * build time. The sorting in java.lang.Class is the one exception.
 */
public final class SteadyBuilder {
  private static final String BASE = "java.base";
  private static final String JVMCI = "jdk.internal.vm.ci";
  private static final String BUILDER = "org.graalvm.nativeimage.builder";

  private final Path out;
  private final ModuleFinder modules;

  private SteadyBuilder(Path out) {
    this.out = out;
    Path builder = Path.of(System.getProperty("java.home"), "lib", "svm", "builder", "svm.jar");
    modules = ModuleFinder.compose(ModuleFinder.ofSystem(), ModuleFinder.of(builder));
  }

  public static void main(String[] args) throws IOException {
    new SteadyBuilder(Path.of(args[0])).write();
  }

  private void write() throws IOException {
    // The order of Set.of and Map.of is seeded from the clock.
    editCalls(BASE, "java/util/ImmutableCollections", Set.of("nanoTime"), (code, call) -> code.lconst_1());

    // Resources carry the time of the build. To a URLConnection, 0 means that it is not known.
    editCalls(BUILDER, "com/oracle/svm/core/jdk/Resources", Set.of("getTime"), (code, call) -> code.pop().lconst_0());

    // Method types are interned softly, not weakly: each time one is collected, its classes are generated again.
    editCalls(BASE, "java/lang/invoke/MethodType", Set.of("create"), (code, call) -> code.swap().pop().iconst_1().swap().with(call));

    // Initializing this class would give the common pool two workers.
    editCalls(BASE, "java/util/concurrent/CompletableFuture", Set.of("asyncCommonPool"),
        (code, call) -> code.invokestatic(call.owner().asSymbol(), "commonPool", call.typeSymbol()));

    // The timer that prints progress marks links code beside the main thread. Now it never fires.
    editCalls(BUILDER, "com/oracle/svm/hosted/ProgressReporter$StagePrinter", Set.of("scheduleAtFixedRate"), (code, call) -> {
      int unit = code.allocateLocal(TypeKind.REFERENCE);
      code.astore(unit).pop2().pop2().loadConstant(Long.MAX_VALUE).lconst_1().aload(unit).with(call);
    });

    Consumer<CodeBuilder> startReapers = helper(BASE, "java.lang.SteadyReapers", "startReapers");
    editCalls(BUILDER, "com/oracle/svm/hosted/ImageClassLoader", Set.of("allClassesLoaded"), (code, call) -> startReapers.accept(code.with(call)));

    // HotSpot lists a class's methods by the addresses of their names.
    sortResults(BASE, "java/lang/Class", "java.lang.SteadyOrder", "sortExecutables",
        Set.of("getDeclaredMethods0", "getDeclaredConstructors0"));
    sortResults(JVMCI, "jdk/vm/ci/hotspot/HotSpotResolvedObjectTypeImpl", "jdk.vm.ci.hotspot.SteadyOrder", "sortMethods",
        Set.of("getDeclaredMethods", "getDeclaredConstructors", "getAllMethods"));

    // A method's hash is its address, and a hidden class has its address in its name.
    replaceHashCode("jdk/vm/ci/hotspot/HotSpotResolvedJavaMethodImpl", "methodHash");
    replaceHashCode("jdk/vm/ci/hotspot/HotSpotResolvedJavaType", "typeHash");
  }

  /** Code to copy. It runs while the JVM starts, so it can use no lambda and no string "+". */
  static final class Templates {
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
      Field field = Class.forName("java.lang.ProcessHandleImpl").getDeclaredField("processReaperExecutor");
      field.setAccessible(true);
      ThreadPoolExecutor reapers = (ThreadPoolExecutor) field.get(null);
      reapers.setCorePoolSize(16);
      reapers.prestartAllCoreThreads();
      // Link in this thread what a reaper and it would race to link.
      CompletableFuture<String> exit = new CompletableFuture<>();
      exit.copy();
      exit.complete("");
    }

    static int methodHash(JavaMethod self) {
      return (self.getDeclaringClass().hashCode() * 31 + self.getName().hashCode()) * 31 + self.getSignature().hashCode();
    }

    static int typeHash(JavaType self) {
      String name = self.getName();
      int address = name.length() - ".0x0123456789abcdef;".length();
      return (name.startsWith(".0x", address) ? name.substring(0, address) : name).hashCode();
    }
  }

  /** Writes a class that holds one template, and returns the code that calls it. */
  private Consumer<CodeBuilder> helper(String module, String name, String template) throws IOException {
    ClassDesc helper = ClassDesc.of(name);
    MethodModel method = template(template);
    save(module, name.replace('.', '/'), ClassFile.of().build(helper, type -> type.withMethodBody(
        template, method.methodTypeSymbol(), ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC, code -> method.code().orElseThrow().forEach(code))));
    return code -> code.invokestatic(helper, template, method.methodTypeSymbol());
  }

  private void sortResults(String module, String name, String sorter, String template, Set<String> callees) throws IOException {
    Consumer<CodeBuilder> sort = helper(module, sorter, template);
    editCalls(module, name, callees, (code, call) -> sort.accept(code.with(call).dup()));
  }

  private void editCalls(String module, String name, Set<String> callees, BiConsumer<CodeBuilder, InvokeInstruction> edit) throws IOException {
    int[] edits = {0};
    transform(module, name, ClassTransform.transformingMethodBodies((code, element) -> {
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

  private void replaceHashCode(String name, String template) throws IOException {
    CodeModel body = template(template).code().orElseThrow();
    method(read(JVMCI, name), "hashCode");
    transform(JVMCI, name, (type, element) -> {
      if (element instanceof MethodModel method && method.methodName().equalsString("hashCode")) {
        type.withMethodBody(method.methodName(), method.methodType(), method.flags().flagsMask(), code -> body.forEach(code));
      } else {
        type.with(element);
      }
    });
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

  private byte[] bytes(String module, String name) throws IOException {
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
