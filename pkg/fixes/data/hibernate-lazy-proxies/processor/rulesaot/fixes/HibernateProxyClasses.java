package rulesaot.fixes;

import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import net.bytebuddy.pool.TypePool;
import org.hibernate.bytecode.internal.bytebuddy.ByteBuddyState;
import org.hibernate.proxy.HibernateProxy;
import org.hibernate.proxy.pojo.bytebuddy.ByteBuddyProxyHelper;
import org.springframework.aot.generate.GeneratedFiles;
import org.springframework.aot.generate.GenerationContext;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.ReflectionHints;
import org.springframework.aot.hint.TypeReference;
import org.springframework.beans.factory.aot.BeanRegistrationAotContribution;
import org.springframework.beans.factory.aot.BeanRegistrationAotProcessor;
import org.springframework.beans.factory.support.RegisteredBean;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.util.ClassUtils;

/** Has Hibernate generate the proxy class of each entity, which HibernateProxies loads at run time. */
public final class HibernateProxyClasses implements BeanRegistrationAotProcessor {
  /** Tests have several contexts, and one output. */
  private static final Set<String> WRITTEN = new HashSet<>();

  @Override
  public BeanRegistrationAotContribution processAheadOfTime(RegisteredBean bean) {
    if (!PersistenceManagedTypes.class.isAssignableFrom(bean.getBeanClass())) {
      return null;
    }
    ClassLoader loader = bean.getBeanFactory().getBeanClassLoader();
    var names = bean.getBeanFactory().getBean(bean.getBeanName(), PersistenceManagedTypes.class).getManagedClassNames();
    return (generation, code) -> {
      var helper = new ByteBuddyProxyHelper(new ByteBuddyState());
      // Class files list methods in a fixed order, and loaded classes do not.
      TypePool pool = TypePool.Default.of(loader);
      for (String name : names) {
        Class<?> entity = ClassUtils.resolveClassName(name, loader);
        if (canHaveProxy(entity) && WRITTEN.add(name)) {
          var proxy = helper.buildUnloadedProxy(pool, pool.describe(name).resolve(), List.of(pool.describe(HibernateProxy.class.getName()).resolve()));
          write(generation, proxy.getTypeDescription().getName(), proxy.getBytes());
          registerMethods(generation.getRuntimeHints().reflection(), entity);
        }
      }
      registerMethods(generation.getRuntimeHints().reflection(), HibernateProxy.class);
    };
  }

  private static boolean canHaveProxy(Class<?> type) {
    return Arrays.stream(type.getAnnotations()).anyMatch(annotation -> annotation.annotationType().getName().equals("jakarta.persistence.Entity"))
        && !Modifier.isFinal(type.getModifiers()) && !type.isSealed() && !type.isInterface();
  }

  private static void write(GenerationContext generation, String name, byte[] bytes) {
    // Byte Buddy puts eight random characters into the names of fields.
    byte[] stable = new String(bytes, StandardCharsets.ISO_8859_1).replaceAll("cachedValue\\$\\w{8}\\$", "cachedValue\\$rulesaot\\$").getBytes(StandardCharsets.ISO_8859_1);
    generation.getGeneratedFiles().addFile(GeneratedFiles.Kind.CLASS, name.replace('.', '/') + ".class", new ByteArrayResource(stable));
    generation.getRuntimeHints().reflection().registerType(TypeReference.of(name), MemberCategory.INVOKE_PUBLIC_CONSTRUCTORS, MemberCategory.INVOKE_DECLARED_METHODS);
  }

  /** A proxy passes each call on by reflection. */
  private static void registerMethods(ReflectionHints hints, Class<?> type) {
    if (type != null) {
      hints.registerType(type, MemberCategory.INVOKE_DECLARED_METHODS);
      registerMethods(hints, type.getSuperclass());
      Arrays.stream(type.getInterfaces()).forEach(each -> registerMethods(hints, each));
    }
  }
}
