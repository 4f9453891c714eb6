package library;

/** A data class from a prebuilt jar. */
public class Shipped {
  public String name = "shipped";
}
