package rulesaot.fixes;

import javax.lang.model.element.Modifier;
import org.springframework.beans.factory.aot.BeanRegistrationAotContribution;
import org.springframework.beans.factory.aot.BeanRegistrationAotProcessor;
import org.springframework.beans.factory.support.RegisteredBean;
import org.springframework.boot.actuate.management.HeapDumpWebEndpoint;

/** Has the generated code put a HeapDumpEndpoint in the place of Actuator's own. */
public final class HeapDumpEndpointBean implements BeanRegistrationAotProcessor {
  @Override
  public BeanRegistrationAotContribution processAheadOfTime(RegisteredBean bean) {
    if (bean.getBeanClass() != HeapDumpWebEndpoint.class) {
      return null;
    }
    return (generation, code) -> code.addInstancePostProcessor(code.getMethods().add("dumpNatively", method -> method
        .addModifiers(Modifier.PRIVATE, Modifier.STATIC)
        .addParameter(RegisteredBean.class, "bean")
        .addParameter(HeapDumpWebEndpoint.class, "endpoint")
        .returns(HeapDumpWebEndpoint.class)
        .addStatement("return endpoint.getClass() == $T.class ? new rulesaot.fixes.HeapDumpEndpoint() : endpoint", HeapDumpWebEndpoint.class))
        .toMethodReference());
  }
}
