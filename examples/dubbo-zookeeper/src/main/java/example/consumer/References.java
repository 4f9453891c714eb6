package example.consumer;

import example.api.Prices;
import org.apache.dubbo.config.annotation.DubboReference;
import org.apache.dubbo.config.spring.ReferenceBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
public class References {
  @Bean
  @DubboReference(protocol = "tri")
  ReferenceBean<Prices> prices() {
    return new ReferenceBean<>();
  }
}
