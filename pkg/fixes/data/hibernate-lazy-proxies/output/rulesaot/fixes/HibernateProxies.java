package rulesaot.fixes;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Set;
import org.hibernate.HibernateException;
import org.hibernate.boot.registry.StandardServiceRegistryBuilder;
import org.hibernate.bytecode.enhance.spi.EnhancementContext;
import org.hibernate.bytecode.enhance.spi.Enhancer;
import org.hibernate.bytecode.internal.none.BytecodeProviderImpl;
import org.hibernate.bytecode.spi.BasicProxyFactory;
import org.hibernate.bytecode.spi.BytecodeProvider;
import org.hibernate.bytecode.spi.ProxyFactoryFactory;
import org.hibernate.bytecode.spi.ReflectionOptimizer;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.internal.util.ReflectHelper;
import org.hibernate.property.access.spi.PropertyAccess;
import org.hibernate.proxy.HibernateProxy;
import org.hibernate.proxy.ProxyConfiguration;
import org.hibernate.proxy.ProxyFactory;
import org.hibernate.proxy.pojo.bytebuddy.ByteBuddyInterceptor;
import org.hibernate.service.spi.ServiceContributor;
import org.hibernate.type.CompositeType;

/** Gives Hibernate the proxy classes that the build generated. It defines no class. */
@SuppressWarnings({"rawtypes", "removal"})
public final class HibernateProxies implements ServiceContributor, BytecodeProvider, ProxyFactoryFactory {
  @Override
  public void contribute(StandardServiceRegistryBuilder services) {
    services.addService(BytecodeProvider.class, this);
  }

  @Override
  public ProxyFactoryFactory getProxyFactoryFactory() {
    return this;
  }

  @Override
  public ReflectionOptimizer getReflectionOptimizer(Class type, String[] getters, String[] setters, Class[] types) {
    return null;
  }

  @Override
  public ReflectionOptimizer getReflectionOptimizer(Class<?> type, Map<String, PropertyAccess> properties) {
    return null;
  }

  @Override
  public Enhancer getEnhancer(EnhancementContext context) {
    return null;
  }

  @Override
  public BasicProxyFactory buildBasicProxyFactory(Class type) {
    return new BytecodeProviderImpl().getProxyFactoryFactory().buildBasicProxyFactory(type);
  }

  @Override
  public ProxyFactory buildProxyFactory(SessionFactoryImplementor sessions) {
    return new Generated();
  }

  private static final class Generated implements ProxyFactory {
    private static final Class<?>[] INTERFACES = {HibernateProxy.class};

    private String entity;
    private Class<?> type;
    private Method getId;
    private Method setId;
    private CompositeType idType;
    private boolean overridesEquals;
    private Constructor<?> constructor;

    /** If this throws, Hibernate logs it and loads the entity eagerly, as it does a final class on a JVM. */
    @Override
    public void postInstantiate(String entity, Class<?> type, Set<Class<?>> interfaces, Method getId, Method setId, CompositeType idType) {
      this.entity = entity;
      this.type = type;
      this.getId = getId;
      this.setId = setId;
      this.idType = idType;
      overridesEquals = ReflectHelper.overridesEquals(type);
      try {
        constructor = Class.forName(type.getName() + "$HibernateProxy", false, type.getClassLoader()).getConstructor();
      } catch (ReflectiveOperationException e) {
        throw new HibernateException("The build generated no usable proxy for " + type.getName(), e);
      }
    }

    @Override
    public HibernateProxy getProxy(Object id, SharedSessionContractImplementor session) {
      try {
        Object proxy = constructor.newInstance();
        ((ProxyConfiguration) proxy).$$_hibernate_set_interceptor(
            new ByteBuddyInterceptor(entity, type, INTERFACES, id, getId, setId, idType, session, overridesEquals));
        return (HibernateProxy) proxy;
      } catch (ReflectiveOperationException e) {
        throw new HibernateException("Cannot create a proxy for " + entity, e);
      }
    }
  }
}
