package example;

/** Each provider keeps one amount: the wallet's money, or the stock's goods. */
public interface Account {
  void withdraw(int amount);

  String statement();
}
