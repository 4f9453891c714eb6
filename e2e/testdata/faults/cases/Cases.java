package example.faults;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Selects and runs cases by their simple names, without any reflection of its own. */
public final class Cases {
  private Cases() {}

  /** Returns the named cases. For the name "list" it describes all of them and exits. */
  @SafeVarargs
  public static List<Case> select(String[] names, List<Case>... groups) {
    List<Case> all = Stream.of(groups).flatMap(List::stream).toList();
    if (List.of(names).contains("list")) {
      all.forEach(each -> System.out.println(kind(each) + " " + each.getClass().getName() + " " + String.join(" ", each.subjects())));
      System.exit(0);
    }
    List<Case> selected =
        Arrays.stream(names).map(name -> all.stream().filter(each -> name(each).equals(name)).findFirst().orElseThrow()).toList();
    for (Case each : selected) {
      if (each instanceof Case.StartUp startUp) {
        startUp.prepare();
      }
    }
    return selected;
  }

  /** Prints a line for each case, and exits. */
  public static void run(List<Case> cases) {
    for (Case each : cases) {
      String outcome = "works";
      try {
        each.run();
      } catch (Throwable failure) {
        failure.printStackTrace();
        outcome = describe(failure);
      }
      System.out.println("\ncase " + name(each) + ": " + outcome);
    }
    System.exit(0);
  }

  private static String describe(Throwable failure) {
    String text = failure.toString().replaceAll("\\s+", " ");
    return failure.getCause() == null ? text : text + " Caused by: " + describe(failure.getCause());
  }

  private static String kind(Case each) {
    return each instanceof Case.StartUp ? "start-up" : each instanceof Case.Fault ? "fault" : "control";
  }

  private static String name(Case each) {
    return each.getClass().getName().replaceFirst(".*\\$", "");
  }
}
