package example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.math.BigDecimal;
import org.hibernate.Hibernate;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.transaction.annotation.Transactional;

@SpringBootTest(properties = "library.password=for-tests")
@Transactional
class BooksTest {
  @Autowired Books books;

  @Test
  void loadsTheAuthorWhenAsked() {
    Author author = books.findById(1L).orElseThrow().getAuthor();
    assertFalse(Hibernate.isInitialized(author));
    assertEquals("Brontë", author.getName());
  }

  @Test
  void addsUpPrices() {
    assertEquals(new BigDecimal("9.50"), books.worthOf("Brontë"));
  }
}
