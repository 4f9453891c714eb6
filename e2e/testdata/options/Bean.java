public final class Bean {
  public static String describe() {
    return "bound";
  }
}
