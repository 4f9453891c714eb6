package example.faults.plain;

import example.faults.Cases;

public class Main {
  public static void main(String[] args) {
    Cases.run(Cases.select(args, Lookups.ALL, Folded.ALL, Hinted.ALL, Streams.ALL, Platform.ALL, JacksonCases.ALL, GsonCases.ALL));
  }
}
