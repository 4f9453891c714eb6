package example;

@Reflected
record Settings(String language, Volume volume) {
  /** A nested class is registered with the class that is marked. */
  record Volume(int level) {}
}
