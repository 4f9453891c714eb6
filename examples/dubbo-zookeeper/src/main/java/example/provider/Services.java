package example.provider;

import example.api.Health;
import example.api.Orders;
import org.apache.dubbo.config.annotation.DubboService;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
public class Services {
  // A consumer takes the first serializer. Triple accepts the same ones for all services on a port.
  @Bean
  @DubboService(group = "hessian2", preferSerialization = "hessian2,fastjson2")
  Orders hessianShop() {
    return new Shop();
  }

  @Bean
  @DubboService(group = "fastjson2", preferSerialization = "fastjson2,hessian2")
  Orders fastjsonShop() {
    return new Shop();
  }

  @Bean
  @DubboService(register = false)
  Health health() {
    return () -> ProcessHandle.current().pid();
  }
}
