package rulesaot.fixes;

import java.lang.reflect.AnnotatedElement;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.apache.seata.spring.annotation.GlobalTransactionScanner;
import org.springframework.aop.SpringProxy;
import org.springframework.aop.TargetSource;
import org.springframework.aop.framework.autoproxy.AbstractAutoProxyCreator;
import org.springframework.beans.factory.config.InstantiationAwareBeanPostProcessor;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ClassUtils;

/** Stands in for Seata's scanner while Spring asks which proxy classes the beans need. */
public final class SeataProxiedBeans implements ApplicationContextInitializer<ConfigurableApplicationContext> {
  // By their simple names, since Seata also takes those in its former package.
  private static final Set<String> ANNOTATIONS = Set.of("GlobalTransactional", "GlobalLock", "TwoPhaseBusinessAction", "CompensationBusinessAction");

  @Override
  public void initialize(ConfigurableApplicationContext context) {
    context.getBeanFactory().addBeanPostProcessor(new InstantiationAwareBeanPostProcessor() {
      @Override
      public Object postProcessBeforeInstantiation(Class<?> type, String name) {
        if (!GlobalTransactionScanner.class.isAssignableFrom(type)) {
          return null;
        }
        var scanner = new Scanner();
        scanner.setProxyTargetClass(true);
        scanner.setOrder(1024); // As Seata's.
        scanner.setBeanFactory(context.getBeanFactory());
        return scanner;
      }
    });
  }

  private static final class Scanner extends AbstractAutoProxyCreator {
    @Override
    protected Object[] getAdvicesAndAdvisorsForBean(Class<?> type, String name, TargetSource source) {
      // Seata adds its advice to a proxy that is already there.
      if (SpringProxy.class.isAssignableFrom(type) || type.isInterface() || !isAnnotated(type)) {
        return DO_NOT_PROXY;
      }
      return new Object[] {(MethodInterceptor) MethodInvocation::proceed};
    }
  }

  private static boolean isAnnotated(Class<?> bean) {
    try {
      return Stream.concat(Stream.of(bean), ClassUtils.getAllInterfacesForClassAsSet(bean).stream())
          .flatMap(type -> Stream.<AnnotatedElement>concat(Stream.of(type), Arrays.stream(type.getMethods())))
          .flatMap(element -> Arrays.stream(element.getAnnotations()))
          .map(annotation -> annotation.annotationType())
          .anyMatch(type -> type.getName().contains(".seata.") && ANNOTATIONS.contains(type.getSimpleName()));
    } catch (NoClassDefFoundError e) {
      return false; // A library's bean with methods for another library that is absent.
    }
  }
}
