package cases;

import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

abstract class Base {
  boolean prepared;

  @BeforeEach
  void prepare() {
    prepared = true;
  }

  @Test
  void inherited() {
    assertTrue(prepared);
  }
}
