package commands;

/** Each class of the application that implements this is a subcommand, under its name in lower case. */
public interface Command {
  void run();
}
