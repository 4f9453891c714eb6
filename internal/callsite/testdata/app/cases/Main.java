package cases;

import java.util.concurrent.Callable;

/**
 * Prints the outcome of each case after its place. A comment such as "error Order" on a line gives
 * the finding that is expected there, and "unseen" marks a fault that the analysis cannot know.
 */
public final class Main {
  public static void main(String[] args) throws Exception {
    Reflection.cases(args.length == 0);
    Lookups.cases();
    Streams.cases();
    Jackson.cases();
    OtherBinders.cases();
    Reach.cases();
    if (args.length > 0) {
      Http.cases(args[0]);
    }
  }

  static void run(Callable<Object> code) {
    StackTraceElement place = new Throwable().getStackTrace()[1];
    Object outcome;
    try {
      outcome = code.call();
    } catch (Throwable e) {
      outcome = "FAILED " + e;
    }
    System.out.println(place.getFileName() + ":" + place.getLineNumber() + " " + String.valueOf(outcome).replace('\n', ' '));
  }

  /** Returns text in a way that no compiler sees through. */
  static String opaque(String text) {
    return System.getProperty("no.such.property", text);
  }
}
