package example.faults.spring;

import static example.faults.Case.expect;

import example.faults.Case;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.BeanUtils;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.type.filter.AssignableTypeFilter;
import org.springframework.expression.spel.standard.SpelExpressionParser;

/** Spring's reflective tools, used on classes that are not beans. */
class Utilities {
  static final List<Case> ALL =
      List.of(
          new Expression(),
          new CopyProperties(),
          new BinderAtRunTime(),
          new InterfaceAdvice(),
          new SubclassAdvice(),
          new ScanAtRunTime(),
          new ResourceOfLibrary(),
          new ResourceOfApplication());

  static class Expression implements Case.Fault {
    public static class Customer {
      public int getAge() {
        return 40;
      }
    }

    @Override
    public void run() throws Throwable {
      expect(true, new SpelExpressionParser().parseExpression("age > 18").getValue(new Customer()));
    }
  }

  static class CopyProperties implements Case.Fault {
    public static class Form {
      private String email;

      public String getEmail() {
        return email;
      }

      public void setEmail(String email) {
        this.email = email;
      }
    }

    @Override
    public void run() throws Throwable {
      var source = new Form();
      var target = new Form();
      source.setEmail("ada@example.com");
      BeanUtils.copyProperties(source, target);
      expect("ada@example.com", target.getEmail());
    }
  }

  static class BinderAtRunTime implements Case.Fault {
    record Limits(int requests) {}

    @Override
    public void run() throws Throwable {
      expect(50, Binder.get(Main.context.getEnvironment()).bind("limits", Limits.class).get().requests());
    }
  }

  static class InterfaceAdvice implements Case.Fault {
    public interface Prices {
      int price();
    }

    @Override
    public void run() throws Throwable {
      expect(3, ProxyFactory.getProxy(Prices.class, (MethodInterceptor) call -> 3).price());
    }
  }

  /** CGLIB defines a class, which no executable can. */
  static class SubclassAdvice implements Case.Fault {
    public static class Stock {
      public int count() {
        return 1;
      }
    }

    @Override
    public void run() throws Throwable {
      var factory = new ProxyFactory(new Stock());
      factory.addAdvice((MethodInterceptor) call -> 2);
      expect(2, ((Stock) factory.getProxy()).count());
    }
  }

  static class ScanAtRunTime implements Case.Fault {
    static class Handler {}

    @Override
    public List<String> subjects() {
      return List.of("example/faults/spring/");
    }

    @Override
    public void run() throws Throwable {
      var scanner = new ClassPathScanningCandidateComponentProvider(false);
      scanner.addIncludeFilter(new AssignableTypeFilter(Handler.class));
      expect(1, scanner.findCandidateComponents("example.faults.spring").size());
    }
  }

  static class ResourceOfLibrary implements Case.Fault {
    private static final String NAME = "META-INF/maven/org.yaml/snakeyaml/pom.properties";

    @Override
    public List<String> subjects() {
      return List.of(NAME);
    }

    @Override
    public void run() throws Throwable {
      new ClassPathResource(NAME).getContentAsByteArray();
    }
  }

  static class ResourceOfApplication implements Case.Control {
    @Override
    public List<String> subjects() {
      return List.of("terms.txt");
    }

    @Override
    public void run() throws Throwable {
      expect("No refunds.\n", new ClassPathResource("terms.txt").getContentAsString(StandardCharsets.UTF_8));
    }
  }
}
