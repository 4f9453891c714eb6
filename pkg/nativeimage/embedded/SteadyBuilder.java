import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_void;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.MethodModel;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import jdk.vm.ci.meta.JavaMethod;
import jdk.vm.ci.meta.JavaType;

/**
 * Copies those classes of this GraalVM through which the clock and memory addresses reach an image,
 * and takes that dependence out of the copies. The argument is a directory, which gets one folder
 * for --patch-module per module.
 */
public final class SteadyBuilder {
  private static final String BASE = "java.base";
  private static final String JVMCI = "jdk.internal.vm.ci";
  private static final String BUILDER = "org.graalvm.nativeimage.builder";
  private static final MethodTypeDesc SORT = MethodTypeDesc.of(CD_void, CD_Object.arrayType());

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

    // HotSpot lists a class's methods by the addresses of their names.
    sortResults(BASE, "java/lang/Class", "java.lang.SteadyOrder", "sortExecutables",
        Set.of("getDeclaredMethods0", "getDeclaredConstructors0"));
    sortResults(JVMCI, "jdk/vm/ci/hotspot/HotSpotResolvedObjectTypeImpl", "jdk.vm.ci.hotspot.SteadyOrder", "sortMethods",
        Set.of("getDeclaredMethods", "getDeclaredConstructors", "getAllMethods"));

    // A method's hash is its address, and a hidden class has its address in its name.
    replaceHashCode("jdk/vm/ci/hotspot/HotSpotResolvedJavaMethodImpl", "methodHash");
    replaceHashCode("jdk/vm/ci/hotspot/HotSpotResolvedJavaType", "typeHash");
    //TRACE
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

    static int methodHash(JavaMethod self) {
      return (self.getDeclaringClass().hashCode() * 31 + self.getName().hashCode()) * 31 + self.getSignature().hashCode();
    }

    static int typeHash(JavaType self) {
      String name = self.getName();
      int address = name.length() - ".0x0123456789abcdef;".length();
      return (name.startsWith(".0x", address) ? name.substring(0, address) : name).hashCode();
    }
  }

  private void sortResults(String module, String name, String sorter, String template, Set<String> callees) throws IOException {
    ClassDesc helper = ClassDesc.of(sorter);
    Iterable<CodeElement> body = template(template);
    save(module, sorter.replace('.', '/'), ClassFile.of().build(helper, type -> type
        .withFlags(ClassFile.ACC_FINAL)
        .withMethodBody("sort", SORT, ClassFile.ACC_STATIC, code -> body.forEach(code))));
    editCalls(module, name, callees, (code, call) -> {
      code.with(call);
      if (call.typeSymbol().returnType().isArray()) {
        code.dup().invokestatic(helper, "sort", SORT);
      }
    });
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
    Iterable<CodeElement> body = template(template);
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
    // The edits leave every frame as it was, and new frames would need the builder's classes loaded.
    ClassFile files = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(hierarchy(module)));
    save(module, name, files.transformClass(read(module, name), transform));
  }

  private java.lang.classfile.ClassHierarchyResolver hierarchy(String module) {
    return java.lang.classfile.ClassHierarchyResolver.defaultResolver().orElse(
        java.lang.classfile.ClassHierarchyResolver.ofResourceParsing(type -> {
          String descriptor = type.descriptorString();
          try {
            return new java.io.ByteArrayInputStream(bytes(module, descriptor.substring(1, descriptor.length() - 1)));
          } catch (IOException e) {
            throw new java.io.UncheckedIOException(e);
          }
        }));
  }

  private static Iterable<CodeElement> template(String name) throws IOException {
    try (InputStream in = Templates.class.getResourceAsStream("SteadyBuilder$Templates.class")) {
      ClassModel templates = ClassFile.of(ClassFile.DebugElementsOption.DROP_DEBUG, ClassFile.LineNumbersOption.DROP_LINE_NUMBERS).parse(in.readAllBytes());
      return method(templates, name).code().orElseThrow();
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
