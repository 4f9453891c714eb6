package rulesaot.spring;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import org.springframework.beans.factory.aot.BeanFactoryInitializationAotContribution;
import org.springframework.beans.factory.aot.BeanFactoryInitializationAotProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Tells the caller the type of each bean of each context, and after a tab that of its FactoryBean. */
public final class BeanTypes implements BeanFactoryInitializationAotProcessor {
  @Override
  public BeanFactoryInitializationAotContribution processAheadOfTime(ConfigurableListableBeanFactory beans) {
    var rows = new ArrayList<String>();
    for (String name : beans.getBeanDefinitionNames()) {
      Class<?> type = beans.getBeanDefinition(name).isAbstract() ? null : beans.getType(name, false);
      if (type != null) {
        Class<?> factory = beans.isFactoryBean(name) ? beans.getType("&" + name, false) : null;
        rows.add(type.getName() + "\t" + (factory == null ? "" : factory.getName()));
      }
    }
    try {
      Files.write(Path.of(System.getProperty("rulesaot.exchange"), "bean-types"), rows, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return null;
  }
}
