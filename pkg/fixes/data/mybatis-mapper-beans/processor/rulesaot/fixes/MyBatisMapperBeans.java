package rulesaot.fixes;

import org.apache.ibatis.session.SqlSessionFactory;
import org.mybatis.spring.SqlSessionTemplate;
import org.mybatis.spring.mapper.MapperFactoryBean;
import org.mybatis.spring.mapper.MapperScannerConfigurer;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.aot.BeanRegistrationAotContribution;
import org.springframework.beans.factory.aot.BeanRegistrationAotProcessor;
import org.springframework.beans.factory.aot.BeanRegistrationExcludeFilter;
import org.springframework.beans.factory.config.RuntimeBeanReference;
import org.springframework.beans.factory.support.RegisteredBean;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/** Says what MyBatis's scanner leaves for Spring to work out at run time in a way that generated code keeps. */
public final class MyBatisMapperBeans implements BeanRegistrationAotProcessor, BeanRegistrationExcludeFilter {
  /** The scanner has done its work, and would find its own beans in the way. */
  @Override
  public boolean isExcludedFromAotProcessing(RegisteredBean bean) {
    return MapperScannerConfigurer.class.isAssignableFrom(bean.getBeanClass());
  }

  @Override
  public BeanRegistrationAotContribution processAheadOfTime(RegisteredBean bean) {
    RootBeanDefinition definition = bean.getMergedBeanDefinition();
    if (!definition.hasBeanClass() || !MapperFactoryBean.class.isAssignableFrom(definition.getBeanClass())
        || !(definition.getPropertyValues().get("mapperInterface") instanceof Class<?> mapper)) {
      return null;
    }
    Class<?> factory = definition.getBeanClass();
    definition.getConstructorArgumentValues().clear();
    definition.getConstructorArgumentValues().addIndexedArgumentValue(0, ClassUtils.hasConstructor(factory, Class.class) ? mapper : mapper.getName());
    if (factory.getTypeParameters().length == 1) {
      definition.setTargetType(ResolvableType.forClassWithGenerics(factory, mapper));
    }
    if (definition.getAutowireMode() == RootBeanDefinition.AUTOWIRE_BY_TYPE) {
      // Of the two setters that autowiring calls, the template's comes last and wins.
      if (BeanFactoryUtils.beanNamesForTypeIncludingAncestors(bean.getBeanFactory(), SqlSessionTemplate.class, true, false).length > 0) {
        definition.getPropertyValues().add("sqlSessionTemplate", new RuntimeBeanReference(SqlSessionTemplate.class));
      } else {
        definition.getPropertyValues().add("sqlSessionFactory", new RuntimeBeanReference(SqlSessionFactory.class));
      }
    }
    return null;
  }
}
