package rulesaot.spring;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.beans.BeanUtils;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Profile;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.util.ClassUtils;

/**
 * Finds the beans that a profile or a property decided, by asking their conditions again: once to see
 * which properties they read, and once under each document of another profile that sets one of those.
 */
final class FrozenBeans {
  private static final String PROFILE_CONDITION = "org.springframework.context.annotation.ProfileCondition";
  /** Conditions that read no property and are slow to ask. */
  private static final Set<String> CLASS_PATH_CONDITIONS = Set.of("OnBeanCondition", "OnClassCondition", "OnWebApplicationCondition");

  private final ConfigurableEnvironment environment;
  private final MutablePropertySources sources;
  private final List<ProfileDocument> documents;
  private final List<String> rows = new ArrayList<>();

  FrozenBeans(ConfigurableEnvironment environment, List<ProfileDocument> documents) {
    this.environment = environment;
    this.sources = environment.getPropertySources();
    this.documents = documents;
  }

  /** Returns lines of tab-separated class, method, whether included, profiles, file and keys. */
  List<String> rows() {
    // Spring asks in several phases, and the last answer counts.
    var byBean = new LinkedHashMap<List<String>, Map<Class<?>, Evaluation>>();
    for (Evaluation evaluation : Evaluation.in(environment)) {
      byBean.computeIfAbsent(evaluation.bean(), bean -> new LinkedHashMap<>()).put(evaluation.condition().getClass(), evaluation);
    }
    for (var evaluations : byBean.values()) {
      boolean included = evaluations.values().stream().allMatch(Evaluation::matched);
      for (Evaluation evaluation : evaluations.values()) {
        Class<?> kind = evaluation.condition().getClass();
        if (evaluation.matched() != included || CLASS_PATH_CONDITIONS.contains(kind.getSimpleName())) {
          continue;
        }
        if (kind.getName().equals(PROFILE_CONDITION)) {
          addProfile(evaluation);
        } else {
          addProperties(evaluation);
        }
      }
    }
    return rows;
  }

  private void addProfile(Evaluation evaluation) {
    String profiles = profilesOf(evaluation.metadata());
    add(evaluation.bean(), evaluation.matched(), profiles, "", List.of());
    if (evaluation.metadata() instanceof AnnotationMetadata type) {
      for (var method : type.getAnnotatedMethods(Bean.class.getName())) {
        if (!method.isAnnotated(Conditional.class.getName())) {
          add(List.of(type.getClassName(), method.getMethodName()), evaluation.matched(), profiles, "", List.of());
        }
      }
    }
  }

  private void addProperties(Evaluation evaluation) {
    Set<String> read = new TreeSet<>();
    if (!noting(read, () -> evaluation.gives(evaluation.condition(), evaluation.matched())) || read.isEmpty()) {
      return;
    }
    add(evaluation.bean(), evaluation.matched(), "", "", read);
    for (ProfileDocument document : documents) {
      Set<String> readThere = new TreeSet<>(read);
      if (!document.keysAmong(read).isEmpty() && under(document, () -> noting(readThere, () -> isReversed(evaluation)))) {
        String profiles = ProfileDocument.both(document.profiles(), evaluation.matched() ? "" : profilesOf(evaluation.metadata()));
        add(evaluation.bean(), evaluation.matched(), profiles, document.file(), document.keysAmong(readThere));
      }
    }
  }

  /** One condition takes a bean out, but all must hold to bring it in, also those never asked. */
  private static boolean isReversed(Evaluation evaluation) {
    if (evaluation.matched()) {
      return evaluation.gives(evaluation.condition(), false);
    }
    return valuesOf(evaluation.metadata(), Conditional.class).filter(name -> !name.equals(PROFILE_CONDITION)).allMatch(name -> {
      Class<?> kind = ClassUtils.resolveClassName(name, evaluation.context().getClassLoader());
      return evaluation.gives((Condition) BeanUtils.instantiateClass(kind), true);
    });
  }

  /** Asks a question, and adds to keys those that it looks up. */
  private boolean noting(Set<String> keys, BooleanSupplier question) {
    var listener = new MapPropertySource(FrozenBeans.class.getName(), Map.of()) {
      @Override
      public Object getProperty(String key) {
        // A placeholder is first looked up whole, with its default value.
        if (!key.contains(":")) {
          keys.add(key);
        }
        return null;
      }
    };
    sources.addFirst(listener);
    try {
      return question.getAsBoolean();
    } finally {
      sources.remove(listener.getName());
    }
  }

  /** Asks a question with the document where it would be: above other files, below the build's properties. */
  private boolean under(ProfileDocument document, BooleanSupplier question) {
    if (sources.contains(StandardEnvironment.SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME)) {
      sources.addAfter(StandardEnvironment.SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME, document.properties());
    } else {
      sources.addFirst(document.properties());
    }
    try {
      return question.getAsBoolean();
    } finally {
      sources.remove(document.properties().getName());
    }
  }

  private static String profilesOf(AnnotatedTypeMetadata metadata) {
    return ProfileDocument.either(valuesOf(metadata, Profile.class).toList());
  }

  private static Stream<String> valuesOf(AnnotatedTypeMetadata metadata, Class<?> annotation) {
    var attributes = metadata.getAllAnnotationAttributes(annotation.getName(), true);
    return attributes == null ? Stream.of() : attributes.get("value").stream().flatMap(values -> Stream.of((String[]) values));
  }

  private void add(List<String> bean, boolean included, String profiles, String file, Collection<String> keys) {
    rows.add(Stream.of(bean, List.of(String.valueOf(included), profiles, file), keys)
        .flatMap(Collection::stream).map(field -> field.replaceAll("\\s", " ")).collect(Collectors.joining("\t")));
  }
}
