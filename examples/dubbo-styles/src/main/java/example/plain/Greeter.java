package example.plain;

import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

public interface Greeter {
  Greeting greet(Person person);

  Person friendOf(Person person);

  class Person implements Serializable {
    public String name;
    public Set<String> languages;
  }

  record Greeting(String text, List<String> languages, Map<String, Long> process, UUID id, Instant time) implements Serializable {}
}
