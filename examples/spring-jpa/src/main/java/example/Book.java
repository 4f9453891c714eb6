package example;

import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Version;
import java.math.BigDecimal;
import java.time.LocalDate;

@Entity
public class Book {
  public enum Genre { NOVEL, POETRY }

  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  private Long id;

  @Version private int version;

  private String title;

  @Enumerated(EnumType.STRING)
  private Genre genre;

  private BigDecimal price;

  private LocalDate published;

  @ManyToOne(fetch = FetchType.LAZY, optional = false)
  private Author author;

  protected Book() {}

  Book(String title, Genre genre, BigDecimal price, LocalDate published, Author author) {
    this.title = title;
    this.genre = genre;
    this.price = price;
    this.published = published;
    this.author = author;
  }

  public Long getId() {
    return id;
  }

  public int getVersion() {
    return version;
  }

  public String getTitle() {
    return title;
  }

  public Genre getGenre() {
    return genre;
  }

  public BigDecimal getPrice() {
    return price;
  }

  public void setPrice(BigDecimal price) {
    this.price = price;
  }

  public LocalDate getPublished() {
    return published;
  }

  public Author getAuthor() {
    return author;
  }
}
