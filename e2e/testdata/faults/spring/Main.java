package example.faults.spring;

import example.faults.Case;
import example.faults.Cases;
import java.util.List;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;
import org.springframework.context.ApplicationContext;

@SpringBootApplication
@ConfigurationPropertiesScan
public class Main {
  static ApplicationContext context;

  public static void main(String[] args) {
    List<Case> cases = Cases.select(args, Beans.ALL, Web.ALL, Utilities.ALL);
    context = SpringApplication.run(Main.class);
    Cases.run(cases);
  }
}
