package example.model;

import java.time.LocalDate;
import java.util.List;

public class Purchase {
  public enum State { OPEN, PAID }

  public static class Line {
    public String product;
    public int quantity;
  }

  public Long id;
  public String customer;
  public State state;
  public LocalDate placedOn;
  public List<Line> lines;
}
