package example;

import java.io.Serializable;

record Visit(Guest guest, int count) implements Serializable {
  record Guest(String name) implements Serializable {}
}
