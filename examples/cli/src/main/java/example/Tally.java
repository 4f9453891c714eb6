package example;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "tally", version = "tally 1.0", mixinStandardHelpOptions = true, resourceBundle = "example.help")
public class Tally {
  enum Unit {
    LINES,
    WORDS
  }

  @Spec private CommandSpec spec;

  @Command(description = "Prints one number.")
  void count(
      @Option(names = "--unit", defaultValue = "WORDS", descriptionKey = "unit") Unit unit,
      @Parameters(paramLabel = "FILE") Path file)
      throws IOException {
    String text = Files.readString(file);
    spec.commandLine().getOut().println((unit == Unit.LINES ? text.lines() : words(text)).count());
  }

  @Command
  void top(@Option(names = "-n", defaultValue = "10") int limit, @Parameters(paramLabel = "FILE") Path file) throws IOException {
    words(Files.readString(file)).collect(groupingBy(identity(), TreeMap::new, counting())).entrySet().stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .limit(limit)
        .forEach(word -> spec.commandLine().getOut().println(word.getValue() + " " + word.getKey()));
  }

  private static Stream<String> words(String text) {
    return Pattern.compile("\\p{L}+").matcher(text).results().map(MatchResult::group);
  }

  public static void main(String[] args) {
    System.exit(new CommandLine(new Tally()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }
}
