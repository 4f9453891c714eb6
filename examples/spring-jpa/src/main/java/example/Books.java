package example;

import java.math.BigDecimal;
import java.util.List;
import org.springframework.data.domain.Pageable;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Query;

interface Books extends JpaRepository<Book, Long> {
  List<Book> findByTitleContainingIgnoreCase(String part, Pageable page);

  @Query("select sum(b.price) from Book b where b.author.name = :author")
  BigDecimal worthOf(String author);
}
