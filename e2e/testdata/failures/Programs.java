final class Plain {
  public static void main(String[] args) {}
}

final class Held {
  static final long STARTED = System.nanoTime();
}

final class Holder {
  static final Object HELD = new Held();

  public static void main(String[] args) {
    System.out.println(HELD);
  }
}

final class Glutton {
  static final long[][] TABLE = new long[64][1 << 24];

  public static void main(String[] args) {
    System.out.println(TABLE[args.length][0]);
  }
}
