package example.api;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

public class Page<T> implements Serializable {
  private List<T> content = new ArrayList<>();
  private String servedBy;

  public List<T> getContent() {
    return content;
  }

  public String getServedBy() {
    return servedBy;
  }

  public void setServedBy(String servedBy) {
    this.servedBy = servedBy;
  }
}
