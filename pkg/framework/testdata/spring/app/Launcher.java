package app;

/** The wrong main class: Spring would look for code generated for App. */
public class Launcher {
  public static void main(String[] args) {
    App.main(args);
  }
}
