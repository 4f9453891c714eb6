package example.faults.plain;

import static example.faults.Case.expect;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.TypeAdapter;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import example.faults.Case;
import java.io.IOException;
import java.util.List;
import java.util.Map;

class GsonCases {
  static final List<Case> ALL =
      List.of(
          new GsonRead(),
          new GsonWrite(),
          new GsonTypeToken(),
          new GsonUnsafeAllocation(),
          new GsonHinted(),
          new GsonAdapter());

  private static final Gson GSON = new Gson();

  static class GsonRead implements Case.Fault {
    static class Login {
      String user;
    }

    @Override
    public void run() throws Throwable {
      expect("ada", GSON.fromJson("{\"user\":\"ada\"}", Login.class).user);
    }
  }

  static class GsonWrite implements Case.Fault {
    static class Token {
      int minutes = 5;
    }

    @Override
    public void run() throws Throwable {
      expect("{\"minutes\":5}", GSON.toJson(new Token()));
    }
  }

  static class GsonTypeToken implements Case.Fault {
    static class Score {
      int points;
    }

    @Override
    public void run() throws Throwable {
      Map<String, Score> scores = GSON.fromJson("{\"ada\":{\"points\":3}}", new TypeToken<Map<String, Score>>() {}.getType());
      expect(3, scores.get("ada").points);
    }
  }

  /** The fields have a hint. With no constructor to call, Gson allocates through Unsafe. */
  static class GsonUnsafeAllocation implements Case.Fault {
    static class Money {
      int cents;

      Money(int cents) {
        this.cents = cents;
      }
    }

    @Override
    public void run() throws Throwable {
      expect(9, GSON.fromJson("{\"cents\":9}", Money.class).cents);
    }
  }

  static class GsonHinted implements Case.Control {
    static class Weight {
      int grams;

      Weight(int grams) {
        this.grams = grams;
      }
    }

    @Override
    public void run() throws Throwable {
      expect("{\"grams\":9}", GSON.toJson(GSON.fromJson("{\"grams\":9}", Weight.class)));
    }
  }

  static class GsonAdapter implements Case.Control {
    record Color(String name) {}

    static class Colors extends TypeAdapter<Color> {
      @Override
      public void write(JsonWriter out, Color color) throws IOException {
        out.value(color.name());
      }

      @Override
      public Color read(JsonReader in) throws IOException {
        return new Color(in.nextString());
      }
    }

    @Override
    public void run() throws Throwable {
      Gson gson = new GsonBuilder().registerTypeAdapter(Color.class, new Colors()).create();
      expect("red", gson.fromJson("\"red\"", Color.class).name());
    }
  }
}
