package rulesaot.spring;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.TreeMap;
import org.apache.commons.logging.LogFactory;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Profiles;
import org.springframework.core.env.PropertySource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.util.StringUtils;

/** Stops a program whose profiles call for other beans than those it was built with. */
public final class ProfileGuard {
  private static final String MODE = "rulesaot.profile-check";

  private record Bean(String name, boolean included, String profiles, String file, List<String> keys) {
    boolean isWrongIn(ConfigurableEnvironment environment) {
      boolean active = environment.acceptsProfiles(Profiles.of(profiles));
      return file.isEmpty() ? active != included : active && keys.stream().allMatch(key -> comesFromFile(environment, key));
    }

    private boolean comesFromFile(ConfigurableEnvironment environment, String key) {
      for (var source : ConfigurationPropertySources.get(environment)) {
        if (source.getConfigurationProperty(ConfigurationPropertyName.adapt(key, '.')) != null) {
          return source.getUnderlyingSource() instanceof PropertySource<?> winner && winner.getName().contains("[" + file + "]");
        }
      }
      return false;
    }

    String fault() {
      if (file.isEmpty()) {
        return (included ? "Built in, but only for" : "Left out, but needed for") + " the profile \"" + profiles + "\"";
      }
      return (included ? "Built in, but turned off" : "Left out, but turned on")
          + " for the profile \"" + profiles + "\" by " + String.join(", ", keys) + " in " + file;
    }
  }

  /** Has no stack trace, which would only bury the message. */
  private static final class WrongProfiles extends RuntimeException {
    WrongProfiles(String message) {
      super(message, null, true, false);
    }
  }

  /** Takes the profiles that were active at build time, joined by commas. */
  public static void check(ConfigurableEnvironment environment, String buildProfiles) {
    String mode = environment.getProperty(MODE, "fail");
    if (!mode.equalsIgnoreCase("fail") && !mode.equalsIgnoreCase("warn")) {
      throw new WrongProfiles(MODE + " must be fail or warn");
    }
    List<String> built = split(buildProfiles);
    List<String> asked = split(environment.getProperty("spring.profiles.active", ""));
    List<String> active = List.of(environment.getActiveProfiles().length > 0 ? environment.getActiveProfiles() : environment.getDefaultProfiles());
    // Without those that are active only because the build had them.
    List<String> wanted = active.stream().filter(name -> asked.isEmpty() || asked.contains(name) || !built.contains(name)).toList();
    var faults = new TreeMap<String, List<String>>();
    var forced = new ArrayList<String>();
    for (Bean bean : beans()) {
      if (bean.isWrongIn(environment)) {
        faults.computeIfAbsent(bean.fault(), fault -> new ArrayList<>()).add(bean.name);
      } else if (bean.included && bean.file.isEmpty() && !Profiles.of(bean.profiles).matches(name -> active.contains(name) && !built.contains(name))) {
        forced.add(bean.name);
      }
    }

    if (!faults.isEmpty()) {
      var message = new StringBuilder("This program cannot run with the profiles " + active + ". Its beans were chosen when it was built, with "
          + (built.isEmpty() ? "no profile" : "the profiles " + built) + ".");
      faults.forEach((fault, names) -> message.append("\n  " + fault + ": " + String.join(", ", names)));
      message.append("\nFix: " + edit(wanted) + ".");
      if (mode.equalsIgnoreCase("fail")) {
        throw new WrongProfiles(message + " To start with these beans all the same, pass --" + MODE + "=warn.");
      }
      LogFactory.getLog(ProfileGuard.class).warn(message);
    } else if (!forced.isEmpty() && !asked.isEmpty() && Collections.disjoint(asked, built)) {
      LogFactory.getLog(ProfileGuard.class).warn("The profiles " + built + " of the build stay active beside " + asked
          + ", and so do their beans: " + String.join(", ", forced) + ". To run without them, " + edit(wanted) + ".");
    }
  }

  private static String edit(List<String> profiles) {
    return "build with profiles = [\"" + String.join("\", \"", profiles) + "\"] in native_image, or with aot build --profile "
        + String.join(" --profile ", profiles);
  }

  private static List<String> split(String list) {
    return List.of(StringUtils.tokenizeToStringArray(list, ","));
  }

  private static List<Bean> beans() {
    try {
      String table = new ClassPathResource("META-INF/aot/spring/frozen-beans", ProfileGuard.class.getClassLoader()).getContentAsString(StandardCharsets.UTF_8);
      return table.lines().map(line -> List.of(line.split("\t", -1)))
          .map(row -> new Bean(row.get(0), Boolean.parseBoolean(row.get(1)), row.get(2), row.get(3), row.subList(4, row.size())))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
