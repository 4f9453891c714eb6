package rulesaot.spring;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.springframework.beans.factory.aot.BeanFactoryInitializationAotContribution;
import org.springframework.beans.factory.aot.BeanFactoryInitializationAotProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.SpringApplicationAotProcessor;
import org.springframework.boot.env.OriginTrackedMapPropertySource;
import org.springframework.core.env.ConfigurableEnvironment;

/**
 * Runs Spring Boot's processor, and takes part in it to note what profiles and properties decided. It
 * talks to its caller through files in the directory that rulesaot.exchange names.
 */
public final class ApplicationProcessor implements BeanFactoryInitializationAotProcessor {
  private static final Path EXCHANGE = Path.of(System.getProperty("rulesaot.exchange"));
  private static boolean sawApplication;

  public static void main(String[] args) {
    Processing.run(
        () -> {
          Evaluation.startRecording();
          SpringApplicationAotProcessor.main(args);
          return null;
        });
  }

  @Override
  public BeanFactoryInitializationAotContribution processAheadOfTime(ConfigurableListableBeanFactory beans) {
    if (sawApplication) {
      return null; // A child context, such as Actuator's.
    }
    sawApplication = true;
    var environment = beans.getBean("environment", ConfigurableEnvironment.class);
    try {
      var documents = ProfileDocument.inactive(environment, Files.readAllLines(EXCHANGE.resolve("config-files")));
      Files.write(EXCHANGE.resolve("frozen-beans"), new FrozenBeans(environment, documents).rows());
      if (environment.getPropertySources().stream().anyMatch(source -> source instanceof OriginTrackedMapPropertySource
          && (source.containsProperty("spring.profiles.active") || source.containsProperty("spring.profiles.active[0]")))) {
        Files.createFile(EXCHANGE.resolve("file-activates-profiles"));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    String profiles = String.join(",", environment.getActiveProfiles());
    return (generation, code) -> {
      var check = code.getMethods().add("checkProfiles", method -> method
          .addParameter(ConfigurableEnvironment.class, "environment")
          .addStatement("rulesaot.spring.ProfileGuard.check(environment, $S)", profiles));
      code.addInitializer(check.toMethodReference());
    };
  }
}
