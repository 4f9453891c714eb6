package example.xml;

import java.util.Scanner;
import org.springframework.context.support.ClassPathXmlApplicationContext;

/** Dubbo set up by provider.xml or consumer.xml, as the first argument says. The file is read at run time. */
public class Xml {
  public static void main(String[] args) {
    var context = new ClassPathXmlApplicationContext(args[0] + ".xml");
    System.out.println("> ready");
    for (var accounts = new Scanner(System.in); accounts.hasNextLine(); ) {
      System.out.println("> " + context.getBean(Ledger.class).balance(accounts.nextLine()));
    }
    System.exit(0);
  }
}
