package example.model;

/** Only a mapper's XML names this class. */
public class Sales {
  private String product;
  private long sold;

  @Override
  public String toString() {
    return sold + " " + product;
  }
}
