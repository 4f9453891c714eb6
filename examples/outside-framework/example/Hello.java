package example;

public class Hello implements commands.Command {
  @Override
  public void run() {
    System.out.println("Hello from a generated main class");
  }
}
