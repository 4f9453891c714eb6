package cases;

import static org.junit.jupiter.api.Assertions.*;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.stream.Stream;
import org.junit.jupiter.api.*;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.extension.*;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.converter.*;
import org.junit.jupiter.params.provider.*;

/** Has each kind of test, and each way in which JUnit reflects on a user's class. All pass or are skipped. */
@TestMethodOrder(MethodOrderer.MethodName.class)
class Kinds extends Base {
  @Retention(RetentionPolicy.RUNTIME)
  @Test
  @ExtendWith(Answers.class)
  @interface Answered {}

  static class Answers implements ParameterResolver {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
      return parameter.getParameter().getType() == int.class;
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
      return 42;
    }
  }

  static class Lengths extends TypedArgumentConverter<String, Integer> {
    Lengths() {
      super(String.class, Integer.class);
    }

    @Override
    protected Integer convert(String text) {
      return text.length();
    }
  }

  record Word(String text) {}

  static class Elsewhere {
    static Stream<Integer> evens() {
      return Stream.of(2, 4);
    }

    static boolean never() {
      return false;
    }
  }

  @TempDir Path dir;

  @Test
  @Timeout(60)
  void plain() {
    assertTrue(prepared && Files.isDirectory(dir));
  }

  @Test
  void assertStatementsCount() {
    assertThrows(AssertionError.class, () -> {
      assert !prepared;
    });
  }

  @Answered
  void composed(int answer) {
    assertEquals(42, answer);
  }

  @ParameterizedTest
  @CsvSource({"tea, tea, 2024-01-01", "'a,b', 'a,b', 2024-01-08"})
  void converted(Word word, @ConvertWith(Lengths.class) int length, LocalDate date) {
    assertEquals(word.text().length(), length);
    assertEquals(DayOfWeek.MONDAY, date.getDayOfWeek());
  }

  @ParameterizedTest
  @MethodSource("cases.Kinds$Elsewhere#evens")
  @ValueSource(ints = 6)
  @ValueSource(ints = 8)
  void sourced(int number) {
    assertEquals(0, number % 2);
  }

  @ParameterizedTest
  @EnumSource(names = {"SATURDAY", "SUNDAY"})
  void weekend(DayOfWeek day) {
    assertTrue(day.getValue() > 5);
  }

  @RepeatedTest(2)
  void repeated(RepetitionInfo repetition) {
    assertEquals(2, repetition.getTotalRepetitions());
  }

  @TestFactory
  Stream<DynamicTest> factory() {
    return Stream.of("<a>", "\"b\"").map(name -> dynamicTest(name, () -> assertEquals(3, name.length())));
  }

  @Test
  @EnabledIf("cases.Kinds$Elsewhere#never")
  void disabled() {
    fail();
  }

  @Test
  void assumed() {
    Assumptions.assumeFalse(prepared);
    fail();
  }

  @Nested
  class Inner {
    @Test
    void nested() {
      assertTrue(prepared);
    }
  }
}
