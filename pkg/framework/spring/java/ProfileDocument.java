package rulesaot.spring;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.env.PropertySourceLoader;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.Environment;
import org.springframework.core.env.Profiles;
import org.springframework.core.env.PropertySource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.support.SpringFactoriesLoader;

/**
 * A configuration file, or one document of it, and the profile expression that activates it. Its keys
 * are listed under their names, which ignore spelling, and under each ancestor of those.
 */
record ProfileDocument(String file, String profiles, EnumerablePropertySource<?> properties, Map<ConfigurationPropertyName, List<String>> keys) {
  private ProfileDocument(String file, String profiles, EnumerablePropertySource<?> properties) {
    this(file, profiles, properties, new HashMap<>());
    for (String key : properties.getPropertyNames()) {
      for (var name = ConfigurationPropertyName.adapt(key, '.'); !name.isEmpty(); name = name.getParent()) {
        keys.computeIfAbsent(name, absent -> new ArrayList<>()).add(key);
      }
    }
  }

  /** Returns the document's keys that are among the given ones or below them. */
  List<String> keysAmong(Set<String> wanted) {
    return wanted.stream().flatMap(key -> keys.getOrDefault(ConfigurationPropertyName.adapt(key, '.'), List.of()).stream())
        .distinct().sorted().toList();
  }

  /**
   * Returns the documents that only other profiles activate. Boot's own loading would also follow their
   * imports, which may be servers.
   */
  static List<ProfileDocument> inactive(Environment environment, List<String> files) {
    String names = List.of(environment.getProperty("spring.config.name", "application").split(",")).stream()
        .map(name -> Pattern.quote(name.trim())).collect(Collectors.joining("|"));
    Pattern fileName = Pattern.compile("(?:config/)?(?:" + names + ")(?:-(.+))?\\.(\\w+)");
    var loaders = SpringFactoriesLoader.loadFactories(PropertySourceLoader.class, null);
    var documents = new ArrayList<ProfileDocument>();
    for (String file : files) {
      Matcher parts = fileName.matcher(file);
      for (PropertySourceLoader loader : loaders) {
        if (!parts.matches() || !List.of(loader.getFileExtensions()).contains(parts.group(2))) {
          continue;
        }
        try {
          for (PropertySource<?> source : loader.load(file, new ClassPathResource(file))) {
            String profiles = both(parts.group(1), activation(source));
            if (!profiles.isEmpty() && !environment.acceptsProfiles(Profiles.of(profiles)) && source instanceof EnumerablePropertySource<?> listed) {
              documents.add(new ProfileDocument(file, profiles, listed));
            }
          }
        } catch (IOException | RuntimeException e) {
          // Spring reports a malformed file to whoever activates its profile. The message may quote a secret.
          System.err.println("Cannot read " + file);
        }
      }
    }
    return documents;
  }

  private static String activation(PropertySource<?> source) {
    var binder = new Binder(ConfigurationPropertySources.from(source));
    return either(List.of(binder.bind("spring.config.activate.on-profile", String[].class).orElse(new String[0])));
  }

  static String either(List<String> expressions) {
    return join(expressions, " | ");
  }

  /** Takes null or an empty string for no condition. */
  static String both(String first, String second) {
    return join(List.of(first == null ? "" : first, second), " & ");
  }

  private static String join(List<String> expressions, String operator) {
    var parts = expressions.stream().map(String::strip).filter(part -> !part.isEmpty()).distinct().toList();
    return parts.stream()
        .map(part -> parts.size() > 1 && (part.contains("&") || part.contains("|")) ? "(" + part + ")" : part)
        .collect(Collectors.joining(operator));
  }
}
