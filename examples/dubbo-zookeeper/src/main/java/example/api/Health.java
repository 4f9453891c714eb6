package example.api;

public interface Health {
  long pid();
}
