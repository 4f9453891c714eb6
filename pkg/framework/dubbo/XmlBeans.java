package rulesaot.dubbo;

import org.apache.dubbo.config.ReferenceConfigBase;
import org.apache.dubbo.config.spring.ReferenceBean;
import org.apache.dubbo.config.spring.context.DubboSpringInitContext;
import org.apache.dubbo.config.spring.context.DubboSpringInitCustomizer;
import org.apache.dubbo.config.spring.reference.ReferenceBeanManager;
import org.apache.dubbo.config.spring.util.DubboBeanUtils;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanDefinitionHolder;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.ManagedList;
import org.springframework.context.annotation.AnnotationConfigUtils;

/** In an executable Dubbo takes all beans to come from annotations and generated code. This makes up for that. */
public final class XmlBeans implements DubboSpringInitCustomizer, BeanFactoryPostProcessor {
  @Override
  public void customize(DubboSpringInitContext context) {
    // Without generated code, nothing else defines the beans that export services and make references.
    if (!context.getRegistry().containsBeanDefinition(ReferenceBeanManager.BEAN_NAME)) {
      AnnotationConfigUtils.registerAnnotationConfigProcessors(context.getRegistry());
      DubboBeanUtils.registerCommonBeans(context.getRegistry());
    }
    context.getBeanFactory().registerSingleton(getClass().getName(), this);
  }

  @Override
  public void postProcessBeanFactory(ConfigurableListableBeanFactory factory) {
    for (String name : factory.getBeanDefinitionNames()) {
      BeanDefinition definition = factory.getBeanDefinition(name);
      if (ReferenceBean.class.getName().equals(definition.getBeanClassName())
          && definition.getPropertyValues().get("interface") instanceof String api) {
        completeReference(definition, api);
      }
    }
  }

  /** Puts the interface where Dubbo now looks for it, and restores what generated code drops. */
  private static void completeReference(BeanDefinition definition, String api) {
    var properties = definition.getPropertyValues();
    Class<?> type = ReferenceConfigBase.determineInterfaceClass((String) properties.get("generic"), api);
    properties.add("interfaceClass", type).add("interfaceName", api);
    properties.forEach(property -> property.setOptional(true));
    definition.setAttribute(FactoryBean.OBJECT_TYPE_ATTRIBUTE, type);
    restoreHolders(definition);
  }

  @SuppressWarnings("unchecked")
  private static void restoreHolders(BeanDefinition definition) {
    for (var property : definition.getPropertyValues()) {
      if (property.getValue() instanceof ManagedList<?> list) {
        ((ManagedList<Object>) list).replaceAll(element -> {
          if (!(element instanceof BeanDefinition inner)) {
            return element;
          }
          restoreHolders(inner);
          return new BeanDefinitionHolder(inner, property.getName());
        });
      }
    }
  }
}
