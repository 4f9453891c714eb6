package shop;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class OldTest {
  @Test
  public void paysCash() throws Exception {
    assertEquals("Cash", Shop.pay("Cash"));
    assertEquals(1, Shop.Card.class.getDeclaredConstructors().length);
  }
}
