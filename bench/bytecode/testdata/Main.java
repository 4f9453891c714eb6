package app;

public class Main {
  public static void main(String[] args) throws Exception {
    new part00000.Service().handle(args[0]);
  }
}
