package example;

import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.ImportRuntimeHints;

/** Loads a class that a property names, which Spring cannot foresee and so is told of. */
@Configuration
@ImportRuntimeHints(Discounts.Hints.class)
public class Discounts {
  public interface Discount {
    int percentOff(int quantity);
  }

  public static class Bulk implements Discount {
    @Override
    public int percentOff(int quantity) {
      return quantity >= 10 ? 20 : 0;
    }
  }

  @Bean
  Discount discount(@Value("${shop.discount}") String name) throws ReflectiveOperationException {
    return Class.forName(name).asSubclass(Discount.class).getConstructor().newInstance();
  }

  static class Hints implements RuntimeHintsRegistrar {
    @Override
    public void registerHints(RuntimeHints hints, ClassLoader loader) {
      hints.reflection().registerType(Bulk.class, MemberCategory.INVOKE_PUBLIC_CONSTRUCTORS);
    }
  }
}
