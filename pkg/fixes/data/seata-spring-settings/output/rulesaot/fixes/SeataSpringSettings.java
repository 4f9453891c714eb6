package rulesaot.fixes;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import org.apache.seata.common.loader.LoadLevel;
import org.apache.seata.config.Configuration;
import org.apache.seata.config.ExtConfigurationProvider;
import org.apache.seata.spring.boot.autoconfigure.provider.SpringBootConfigurationProvider;

/** Outranks Seata's provider for Spring Boot, and calls its interceptor from a JDK proxy. */
@LoadLevel(name = "native-image", order = 1)
public final class SeataSpringSettings implements ExtConfigurationProvider {
  @Override
  public Configuration provide(Configuration original) {
    var provider = new SpringBootConfigurationProvider();
    Method interceptor = Arrays.stream(provider.getClass().getDeclaredMethods())
        .filter(method -> method.getName().startsWith("lambda$provide$"))
        .findFirst()
        .orElseThrow();
    interceptor.setAccessible(true);
    return (Configuration) Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {Configuration.class}, (proxy, method, args) -> {
      try {
        return interceptor.invoke(provider, original, proxy, method, args == null ? new Object[0] : args, null);
      } catch (InvocationTargetException e) {
        throw e.getCause();
      }
    });
  }
}
