package rulesaot.junit;

import java.io.IOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * Collects what JUnit reaches by reflection. It registers no more than that, so that a hint which the
 * code under test lacks is missed in the test too.
 */
final class Members {
  private final Set<String> rows = new TreeSet<>();
  private final Set<Class<?>> testClasses = new HashSet<>();
  private final Set<Class<?>> annotationTypes = new HashSet<>();

  /** Returns lines of tab-separated kind, class and, for some kinds, a member's name and parameters. */
  Set<String> rows() {
    return rows;
  }

  void addTestClass(Class<?> testClass) {
    for (Class<?> type : hierarchy(testClass).filter(type -> !isPlatform(type)).toList()) {
      if (!testClasses.add(type)) {
        continue;
      }
      add("all", type);
      addAnnotations(type);
      for (Field field : type.getDeclaredFields()) {
        addAnnotations(field);
        for (Annotation annotation : field.getDeclaredAnnotations()) {
          if (annotation.annotationType().getName().equals("org.junit.jupiter.api.AutoClose")) {
            values(annotation).forEach(name -> addNamed(field.getType(), (String) name));
          }
        }
      }
      Stream.concat(Stream.of(type.getDeclaredConstructors()), Stream.of(type.getDeclaredMethods())).forEach(this::addExecutable);
      if (type.isMemberClass() && !Modifier.isStatic(type.getModifiers())) {
        addTestClass(type.getEnclosingClass());
      }
    }
  }

  /** Adds the orderers, name generators and so on that JUnit's configuration file names. */
  void addConfiguredClasses() throws IOException {
    var properties = new Properties();
    try (var file = ClassLoader.getSystemResourceAsStream("junit-platform.properties")) {
      if (file != null) {
        properties.load(file);
      }
    }
    properties.values().forEach(value -> load(value.toString()).ifPresent(this::addExtension));
  }

  private void addExecutable(Executable executable) {
    addAnnotations(executable);
    boolean takesArguments = Stream.<AnnotatedElement>of(executable, executable.getDeclaringClass())
        .anyMatch(element -> isParameterized(element, new HashSet<>()));
    for (Parameter parameter : executable.getParameters()) {
      addAnnotations(parameter);
      if (takesArguments) {
        addConversions(parameter.getType());
      }
    }
  }

  private static boolean isParameterized(AnnotatedElement element, Set<Class<?>> seen) {
    return Stream.of(element.getDeclaredAnnotations()).map(Annotation::annotationType).anyMatch(
        type -> type.getName().startsWith("org.junit.jupiter.params.Parameterized") || seen.add(type) && isParameterized(type, seen));
  }

  /** JUnit makes an argument from text with a constructor or a static method that takes only that. */
  private void addConversions(Class<?> type) {
    Stream.concat(Stream.of(type.getDeclaredConstructors()), Stream.of(type.getDeclaredMethods()))
        .filter(member -> member.getParameterCount() == 1 && !Modifier.isPrivate(member.getModifiers()))
        .filter(member -> member.getParameterTypes()[0] == String.class || member.getParameterTypes()[0] == CharSequence.class)
        .filter(member -> !(member instanceof Method method) || Modifier.isStatic(method.getModifiers()) && method.getReturnType() == type)
        .forEach(this::addCallable);
  }

  private void addAnnotations(AnnotatedElement element) {
    Stream.of(element.getDeclaredAnnotations()).forEach(this::addAnnotation);
  }

  private void addAnnotation(Annotation annotation) {
    Class<?> type = annotation.annotationType();
    if (isPlatform(type)) {
      return;
    }
    if (annotationTypes.add(type)) {
      add("all", type);
      addAnnotations(type);
    }
    if (!type.getName().startsWith("org.junit.")) {
      return;
    }
    values(annotation).forEach(value -> {
      if (value instanceof Annotation repeated) {
        addAnnotation(repeated);
      } else if (value instanceof Class<?> extension) {
        addExtension(extension);
      } else if (value instanceof String text && text.contains("#")) {
        // As in @MethodSource("a.Cases#prices(int)").
        String[] parts = text.split("[#(]", -1);
        load(parts[0]).ifPresent(holder -> addNamed(holder, parts[1].strip()));
      }
    });
  }

  /** JUnit also looks through an extension's methods, for the annotation that it consumes. */
  private void addExtension(Class<?> extension) {
    if (!isPlatform(extension)) {
      add("constructors", extension);
      hierarchy(extension).filter(type -> !isPlatform(type)).forEach(type -> add("type", type));
    }
  }

  private void addNamed(Class<?> holder, String name) {
    add("type", holder);
    hierarchy(holder).forEach(type -> {
      Stream.of(type.getDeclaredMethods()).filter(method -> method.getName().equals(name)).forEach(this::addCallable);
      Stream.of(type.getDeclaredFields()).filter(field -> field.getName().equals(name)).forEach(field -> add("field", type, name));
    });
  }

  private void addCallable(Executable member) {
    String name = member instanceof Method ? member.getName() : "<init>";
    add("method", member.getDeclaringClass(),
        Stream.concat(Stream.of(name), Stream.of(member.getParameterTypes()).map(Class::getTypeName)).toArray(String[]::new));
  }

  private void add(String kind, Class<?> type, String... member) {
    rows.add((kind + "\t" + type.getTypeName() + "\t" + String.join("\t", member)).strip());
  }

  private static Stream<Object> values(Annotation annotation) {
    return Stream.of(annotation.annotationType().getDeclaredMethods())
        .filter(element -> Modifier.isAbstract(element.getModifiers()))
        .map(element -> ReflectionSupport.invokeMethod(element, annotation))
        .flatMap(value -> value instanceof Object[] array ? Arrays.stream(array) : Stream.of(value));
  }

  private static Stream<Class<?>> hierarchy(Class<?> type) {
    Stream<Class<?>> supers = Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()));
    return Stream.concat(Stream.of(type), supers.flatMap(Members::hierarchy));
  }

  private static boolean isPlatform(Class<?> type) {
    return type.getClassLoader() != ClassLoader.getSystemClassLoader();
  }

  private static Optional<Class<?>> load(String name) {
    try {
      return Optional.of(Class.forName(name.strip(), false, ClassLoader.getSystemClassLoader()));
    } catch (ClassNotFoundException | NoClassDefFoundError e) {
      return Optional.empty(); // Most texts name no class.
    }
  }
}
