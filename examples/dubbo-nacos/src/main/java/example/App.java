package example;

import java.util.Scanner;
import org.apache.dubbo.config.spring.context.annotation.EnableDubbo;
import org.apache.dubbo.rpc.model.ApplicationModel;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Plays the role in its first argument, "account" or "checkout", with the settings in the file of that name. */
@EnableDubbo
@SpringBootApplication
public class App {
  public static void main(String[] args) {
    String role = args.length == 0 ? "account" : args[0];
    var context = SpringApplication.run(App.class, "--spring.config.name=application," + role);
    if (role.equals("account")) {
      Limits.follow(ApplicationModel.defaultModel());
    }
    System.out.println("> ready");
    Checkout checkout = context.getBean(Checkout.class);
    for (var commands = new Scanner(System.in); commands.hasNextLine(); ) {
      String command = commands.nextLine();
      try {
        System.out.println("> " + (command.equals("statements") ? checkout.statements() : checkout.buy(2, command.equals("regret"))));
      } catch (RuntimeException e) {
        System.out.println("> " + e.toString().lines().findFirst().orElseThrow());
      }
    }
    System.exit(SpringApplication.exit(context));
  }
}
