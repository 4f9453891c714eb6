package example.plain;

import java.time.Instant;
import java.util.Map;
import java.util.UUID;

public class Doorman implements Greeter {
  @Override
  public Greeting greet(Person person) {
    return new Greeting("Hello, " + person.name, person.languages.stream().sorted().toList(),
        Map.of("pid", ProcessHandle.current().pid()), new UUID(1, 2), Instant.ofEpochSecond(86400));
  }

  @Override
  public Person friendOf(Person person) {
    var friend = new Person();
    friend.name = "a friend of " + person.name;
    return friend;
  }
}
