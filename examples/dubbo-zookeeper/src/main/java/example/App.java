package example;

import example.consumer.Customer;
import java.util.Scanner;
import org.apache.dubbo.config.spring.context.annotation.EnableDubbo;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.ImportResource;

/** Plays the role in its first argument, "shop" or "customer", with the settings in the file of that name. */
@EnableDubbo
@ImportResource("classpath:stock.xml")
@SpringBootApplication
public class App {
  public static void main(String[] args) {
    String role = args.length == 0 ? "shop" : args[0];
    var context = SpringApplication.run(App.class, "--spring.config.name=application," + role);
    System.out.println("> ready");
    for (var commands = new Scanner(System.in); commands.hasNextLine(); ) {
      try {
        System.out.println("> " + context.getBean(Customer.class).obey(commands.nextLine()));
      } catch (Exception e) {
        e.printStackTrace();
        System.out.println("> " + e.getClass().getSimpleName());
      }
    }
    System.exit(SpringApplication.exit(context));
  }
}
