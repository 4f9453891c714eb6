package example;

import jakarta.validation.Valid;
import jakarta.validation.constraints.DecimalMin;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Past;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import org.springframework.data.domain.Pageable;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api")
@Transactional
class BookApi {
  record NewBook(@NotBlank String title, @NotNull Book.Genre genre, @DecimalMin("0.01") BigDecimal price, @Past LocalDate published, long author) {}

  record Summary(long id, int version, String title, String author, BigDecimal price) {
    Summary(Book book) {
      this(book.getId(), book.getVersion(), book.getTitle(), book.getAuthor().getName(), book.getPrice());
    }
  }

  private final Books books;
  private final Authors authors;

  BookApi(Books books, Authors authors) {
    this.books = books;
    this.authors = authors;
  }

  @GetMapping("/books")
  List<Summary> search(@RequestParam String title, Pageable page) {
    return books.findByTitleContainingIgnoreCase(title, page).stream().map(Summary::new).toList();
  }

  @GetMapping("/worth")
  BigDecimal worth(@RequestParam String author) {
    return books.worthOf(author);
  }

  @PostMapping("/books")
  @PreAuthorize("hasRole('KEEPER')")
  Summary add(@Valid @RequestBody NewBook book) {
    return new Summary(books.save(new Book(book.title(), book.genre(), book.price(), book.published(), authors.getReferenceById(book.author()))));
  }

  @PutMapping("/books/{id}/price")
  @PreAuthorize("hasRole('KEEPER')")
  Summary reprice(@PathVariable long id, @RequestBody BigDecimal price) {
    Book book = books.findById(id).orElseThrow();
    book.setPrice(price);
    return new Summary(books.saveAndFlush(book));
  }
}
