package example;

import com.samskivert.mustache.Mustache;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.aeonbits.owner.Config;
import org.aeonbits.owner.ConfigFactory;
import org.ocpsoft.prettytime.PrettyTime;

/** Prints the named parts of a library's reminder. Each part uses one dependency. */
public class Reminder {
  /** OWNER implements this with a proxy. */
  @Config.Sources("classpath:example/branch.properties")
  public interface Branch extends Config {
    String name();

    int loanDays();
  }

  /** JMustache calls the accessors that the template names. */
  public record Loan(String reader, String title) {}

  public static void main(String[] args) {
    for (String part : args.length == 0 ? List.of("branch", "loan", "due") : List.of(args)) {
      System.out.println(
          switch (part) {
            case "branch" -> branch();
            case "loan" -> loan();
            case "due" -> due();
            default -> throw new IllegalArgumentException("no part is named " + part);
          });
    }
  }

  private static String branch() {
    Branch branch = ConfigFactory.create(Branch.class);
    return branch.name() + " lends books for " + branch.loanDays() + " days.";
  }

  private static String loan() {
    return Mustache.compiler().compile("{{reader}}, you still have {{title}}.").execute(new Loan("Ada", "Flatland"));
  }

  /** PrettyTime keeps its words in resource bundles that are classes. */
  private static String due() {
    Instant now = Instant.now();
    return "It was due " + new PrettyTime(now).setLocale(Locale.ENGLISH).format(now.minus(Duration.ofDays(3))) + ".";
  }
}
