package example;

import example.plain.Plain;
import example.xml.Xml;

/** Holds both styles, so that one compile serves for both. */
public class App {
  public static void main(String[] args) {
    if (System.getProperty("style").equals("xml")) {
      Xml.main(args);
    } else {
      Plain.main(args);
    }
  }
}
