package rulesaot.fixes;

import org.apache.dubbo.common.utils.JsonUtils;
import org.apache.dubbo.config.spring.Constants;
import org.apache.dubbo.config.spring.reference.ReferenceAttributes;
import org.springframework.beans.factory.aot.BeanRegistrationAotContribution;
import org.springframework.beans.factory.aot.BeanRegistrationAotProcessor;
import org.springframework.beans.factory.support.RegisteredBean;

/** Moves what Dubbo knows about a ReferenceBean from a @Bean method to where generated code keeps it. */
public final class DubboBeanReferences implements BeanRegistrationAotProcessor {
  @Override
  public BeanRegistrationAotContribution processAheadOfTime(RegisteredBean bean) {
    var definition = bean.getMergedBeanDefinition();
    var properties = definition.getPropertyValues();
    if (definition.getFactoryMethodName() == null
        || !definition.hasAttribute(ReferenceAttributes.INTERFACE_CLASS)
        || properties.contains(ReferenceAttributes.INTERFACE_CLASS)) {
      return null;
    }
    Object settings = definition.getAttribute(Constants.REFERENCE_PROPS);
    if (settings == null) {
      throw new IllegalStateException(
          "The ReferenceBean '" + bean.getBeanName() + "' would fail at start-up: give its settings in a @DubboReference on the @Bean method");
    }
    for (String key : new String[] {ReferenceAttributes.INTERFACE_CLASS, ReferenceAttributes.INTERFACE_NAME}) {
      properties.add(key, definition.getAttribute(key));
    }
    properties.add("referencePropsJson", JsonUtils.toJson(settings));
    return null;
  }
}
