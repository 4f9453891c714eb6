package rulesaot.spring;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.springframework.boot.context.event.ApplicationEnvironmentPreparedEvent;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.event.SmartApplicationListener;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.io.ClassPathResource;

/** Lets the build's profiles replace those of configuration files at run time, as they did at build time. */
public final class BuildProfiles implements SmartApplicationListener {
  @Override
  public boolean supportsEventType(Class<? extends ApplicationEvent> type) {
    return ApplicationEnvironmentPreparedEvent.class.isAssignableFrom(type);
  }

  /** Precedes the loading of the files, which then come after this source. */
  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE;
  }

  @Override
  public void onApplicationEvent(ApplicationEvent event) {
    try {
      String profiles = new ClassPathResource("META-INF/aot/spring/profiles", getClass().getClassLoader()).getContentAsString(StandardCharsets.UTF_8);
      var sources = ((ApplicationEnvironmentPreparedEvent) event).getEnvironment().getPropertySources();
      var source = new MapPropertySource("buildProfiles", Map.of("spring.profiles.active", profiles));
      if (sources.contains("defaultProperties")) {
        sources.addBefore("defaultProperties", source);
      } else {
        sources.addLast(source);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
