package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class NewTest {
  @Test
  void paysByCard() throws Exception {
    assertEquals(System.getProperty("expected", "Card"), Shop.pay("Card"));
  }
}
