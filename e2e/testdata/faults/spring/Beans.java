package example.faults.spring;

import static example.faults.Case.configured;
import static example.faults.Case.expect;

import com.fasterxml.jackson.databind.ObjectMapper;
import example.faults.Case;
import java.io.IOException;
import java.util.List;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.aot.hint.annotation.RegisterReflectionForBinding;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.context.annotation.Profile;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;
import org.springframework.stereotype.Service;

/** What Spring's AOT step decides for good, or does not see in a bean. */
class Beans {
  static final List<Case> ALL =
      List.of(
          new ProfileAtRunTime(),
          new PropertyAtRunTime(),
          new DeclaredAsInterface(),
          new JsonInService(),
          new NestedProperties(),
          new CreatedAtRunTime(),
          new ProfileAtBuildTime(),
          new BoundProperties(),
          new Listener(),
          new RegisteredForBinding(),
          new Registrar());

  static class ProfileAtRunTime implements Case.StartUp {
    @Component
    @Profile("audit")
    static class Auditor {}

    @Override
    public List<String> subjects() {
      return List.of("audit");
    }

    @Override
    public void prepare() {
      System.setProperty("spring.profiles.include", "audit");
    }

    @Override
    public void run() throws Throwable {
      Main.context.getBean(Auditor.class);
    }
  }

  static class PropertyAtRunTime implements Case.StartUp {
    @Component
    @ConditionalOnProperty("shop.cache")
    static class Cache {}

    @Override
    public List<String> subjects() {
      return List.of("shop.cache");
    }

    @Override
    public void prepare() {
      System.setProperty("shop.cache", "true");
    }

    @Override
    public void run() throws Throwable {
      Main.context.getBean(Cache.class);
    }
  }

  /** The step looks at the declared type, which has nothing to inject. */
  static class DeclaredAsInterface implements Case.Fault {
    interface Notifier {
      boolean ready();
    }

    static class Mail implements Notifier {
      @Autowired ObjectMapper mapper;

      @Override
      public boolean ready() {
        return mapper != null;
      }
    }

    @Configuration
    static class Notifiers {
      @Bean
      Notifier notifier() {
        return new Mail();
      }
    }

    @Override
    public void run() throws Throwable {
      expect(true, Main.context.getBean(Notifier.class).ready());
    }
  }

  static class JsonInService implements Case.Fault {
    record CreateUserDto(String name) {}

    @Service
    static class Users {
      private final ObjectMapper objectMapper;

      Users(ObjectMapper objectMapper) {
        this.objectMapper = objectMapper;
      }

      String create(String body) throws IOException {
        return objectMapper.readValue(body, CreateUserDto.class).name();
      }
    }

    @Override
    public void run() throws Throwable {
      expect("Ada", Main.context.getBean(Users.class).create("{\"name\":\"Ada\"}"));
    }
  }

  /** Pool needs no @NestedConfigurationProperty, since it shares its top-level class with Database. */
  static class NestedProperties implements Case.Control {
    public static class Pool {
      private int size;

      public void setSize(int size) {
        this.size = size;
      }
    }

    @ConfigurationProperties("database")
    public static class Database {
      private final Pool pool = new Pool();

      public Pool getPool() {
        return pool;
      }
    }

    @Override
    public void run() throws Throwable {
      expect(8, Main.context.getBean(Database.class).getPool().size);
    }
  }

  static class CreatedAtRunTime implements Case.Fault {
    static class Job {
      @Autowired ObjectMapper mapper;
    }

    @Override
    public void run() throws Throwable {
      expect(true, Main.context.getAutowireCapableBeanFactory().createBean(Job.class).mapper != null);
    }
  }

  static class ProfileAtBuildTime implements Case.Control {
    @Component
    @Profile("prod")
    static class Billing {}

    @Override
    public void run() throws Throwable {
      Main.context.getBean(Billing.class);
    }
  }

  static class BoundProperties implements Case.Control {
    @ConfigurationProperties("mail")
    record Mail(String host) {}

    @Override
    public void run() throws Throwable {
      expect("localhost", Main.context.getBean(Mail.class).host());
    }
  }

  static class Listener implements Case.Control {
    record Shipped() {}

    @Component
    static class Tracker {
      @Autowired private ApplicationContext context;
      private boolean told;

      @EventListener
      void on(Shipped event) {
        told = context != null;
      }
    }

    @Override
    public void run() throws Throwable {
      Main.context.publishEvent(new Shipped());
      expect(true, Main.context.getBean(Tracker.class).told);
    }
  }

  static class RegisteredForBinding implements Case.Control {
    record Refund(int cents) {}

    @Service
    @RegisterReflectionForBinding(Refund.class)
    static class Refunds {}

    @Override
    public void run() throws Throwable {
      expect(3, Main.context.getBean(ObjectMapper.class).readValue("{\"cents\":3}", Refund.class).cents());
    }
  }

  static class Registrar implements Case.Control {
    static class Plugin {}

    static class Hints implements RuntimeHintsRegistrar {
      @Override
      public void registerHints(RuntimeHints hints, ClassLoader loader) {
        hints.reflection().registerType(Plugin.class, MemberCategory.INVOKE_DECLARED_CONSTRUCTORS);
      }
    }

    @Component
    @ImportRuntimeHints(Hints.class)
    static class Plugins {}

    @Override
    public void run() throws Throwable {
      expect(true, BeanUtils.instantiateClass(Class.forName(configured(Plugin.class.getName()))) instanceof Plugin);
    }
  }
}
