package app;

import org.springframework.beans.factory.support.BeanDefinitionBuilder;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.SpringApplication;

/** Goes wrong in the way that the property "fault" names. */
public class Faulty {
  public static void main(String[] args) throws Exception {
    var application = new SpringApplication(Faulty.class);
    switch (System.getProperty("fault")) {
      case "hang" -> Thread.currentThread().join();
      case "exit" -> System.exit(0);
      case "throw" ->
          application.addInitializers(
              context -> {
                throw new IllegalStateException("no licence", new java.io.IOException("disk on fire"));
              });
      default ->
          application.addInitializers(
              context ->
                  ((BeanDefinitionRegistry) context)
                      .registerBeanDefinition(
                          "home",
                          BeanDefinitionBuilder.rootBeanDefinition(java.io.File.class)
                              .addConstructorArgValue(System.getProperty("user.home"))
                              .getBeanDefinition()));
    }
    application.run(args);
  }
}
