package cases;

import static cases.Main.run;

import com.alibaba.fastjson2.JSON;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import com.google.gson.reflect.TypeToken;
import java.lang.reflect.Type;
import java.util.List;
import java.util.stream.Stream;

final class OtherBinders {
  private static final Gson GSON = new Gson();
  private static final Type LIST = new TypeToken<List<InConstant>>() {}.getType();
  private static final String TEXT = "{\"name\":\"x\"}";

  static void cases() {
    run(() -> GSON.fromJson(TEXT, Hinted.class).name);
    run(() -> GSON.toJson(new Hinted()));
    run(() -> new GsonBuilder().registerTypeAdapter(Adapted.class, (JsonSerializer<Adapted>) (v, t, c) -> new JsonPrimitive(1)).create().toJson(new Adapted()));
    run(() -> GSON.fromJson(TEXT, Read.class).name); // error OtherBinders$Read
    run(() -> GSON.toJson(new Written())); // error OtherBinders$Written
    run(() -> GSON.toJson(Level.LOW)); // error OtherBinders$Level
    run(() -> GSON.toJson(new HintedOuter())); // error OtherBinders$Inner
    run(() -> GSON.<List<InConstant>>fromJson("[" + TEXT + "]", LIST).get(0).name); // error OtherBinders$InConstant
    run(() -> GSON.<List<Built>>fromJson("[" + TEXT + "]", TypeToken.getParameterized(List.class, Built.class).getType()).get(0).name); // error OtherBinders$Built
    run(() -> Stream.of(new Mapped()).map(GSON::toJson).toList()); // error OtherBinders$Mapped
    run(() -> GSON.fromJson(TEXT, FieldsOnly.class).name); // error OtherBinders$FieldsOnly

    run(() -> JSON.parseObject(TEXT, HintedFast.class).getName());
    run(() -> JSON.toJSONString(new HintedFast()));
    run(() -> JSON.toJSONString(Grade.GOOD));
    run(() -> JSON.parseObject(TEXT, FastRead.class).name); // error OtherBinders$FastRead
    run(() -> JSON.toJSONString(new FastWritten())); // error OtherBinders$FastWritten
    run(() -> JSON.parseObject("[" + TEXT + "]", new com.alibaba.fastjson2.TypeReference<List<FastListed>>() {}).get(0).name); // error OtherBinders$FastListed

    var mapper = new tools.jackson.databind.json.JsonMapper();
    run(() -> mapper.readValue(TEXT, HintedFast.class).getName());
    run(() -> mapper.readValue(TEXT, Third.class).name); // error OtherBinders$Third
    run(() -> mapper.readValue("[" + TEXT + "]", new tools.jackson.core.type.TypeReference<List<ThirdListed>>() {}).get(0).name); // error OtherBinders$ThirdListed
    run(() -> mapper.writeValueAsString(new ThirdWritten())); // error OtherBinders$ThirdWritten
  }

  static class Hinted { private String name; private transient Passing passing = new Passing(); }
  static class Passing { int count; }
  static class Adapted { int count; }
  static class Read { String name; }
  static class Written { private int count; }
  enum Level { LOW }
  enum Grade { GOOD }
  static class HintedOuter { private Inner inner = new Inner(); }
  static class Inner { int count; }
  static class InConstant { String name; }
  static class Built { String name; }
  static class Mapped { int count; }
  static class FieldsOnly { String name; }

  public static class HintedFast {
    private String name = "fast";
    public String getName() { return name; }
    public void setName(String name) { this.name = name; }
  }

  public static class FastRead { public String name; }
  public static class FastWritten { public int getCount() { return 1; } }
  public static class FastListed { public String name; }
  public static class Third { public String name; }
  public static class ThirdListed { public String name; }
  public static class ThirdWritten { public int count; }
}
