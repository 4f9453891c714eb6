package example;

public class Goodbye implements commands.Command {
  @Override
  public void run() {
    System.out.println("Goodbye from a generated main class");
  }
}
