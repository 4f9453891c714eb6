package cases;

import static cases.Main.run;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import library.Shipped;

/** The classes whose names start with Hinted have hints. */
final class Jackson {
  private static final ObjectMapper MAPPER = new ObjectMapper();
  private static final TypeReference<Map<String, InConstant>> CONSTANT = new TypeReference<>() {};
  private static final String JSON = "{\"name\":\"x\"}";

  static void cases() {
    run(() -> MAPPER.readValue(JSON, HintedBean.class).getName());
    run(() -> MAPPER.writeValueAsString(new HintedBean()));
    run(() -> MAPPER.readValue("[{}]", HintedBean[].class).length);
    run(() -> MAPPER.readValue(JSON, Map.class));
    run(() -> MAPPER.readValue("{}", Map.class).size() + MAPPER.writeValueAsString(Map.of("a", new HintedBean())));
    run(() -> MAPPER.readValue(JSON, JsonNode.class));
    run(() -> MAPPER.readValue("\"RED\"", Color.class));
    run(() -> MAPPER.writeValueAsString(Color.RED));
    run(() -> MAPPER.writeValueAsString(new HintedSecretive()));
    run(() -> MAPPER.writeValueAsString(new HintedValue()));
    run(() -> MAPPER.writeValueAsString(new HintedCustom()));
    run(() -> MAPPER.readValue("{}", new TypeReference<HintedId<Phantom>>() {}).value);
    run(() -> custom().writeValueAsString(new Money()));
    run(() -> custom().readValue("1", Money.class) != null);
    run(() -> MAPPER.writeValueAsString(new Tags()));
    run(() -> MAPPER.readValue(JSON, MinimalBean.class).name);

    run(() -> MAPPER.readValue(JSON, CreateUser.class).name); // error Jackson$CreateUser
    run(() -> MAPPER.readValue(JSON, UserRecord.class)); // error Jackson$UserRecord
    run(() -> MAPPER.writeValueAsString(new Reply())); // error Jackson$Reply
    run(() -> MAPPER.readValue("[{}]", InArray[].class).length); // error Jackson$InArray
    run(() -> MAPPER.readValue("[{}]", new TypeReference<List<InList>>() {}).size()); // error Jackson$InList
    run(() -> MAPPER.readValue("{\"a\":{}}", CONSTANT).size()); // error Jackson$InConstant
    run(() -> MAPPER.<List<?>>readValue("[{}]", MAPPER.getTypeFactory().constructCollectionType(List.class, Constructed.class)).size()); // error Jackson$Constructed
    run(() -> MAPPER.readerFor(ByReader.class).readValue(JSON) != null); // error Jackson$ByReader
    run(() -> MAPPER.convertValue(Map.of(), Converted.class) != null); // error Jackson$Converted
    run(() -> JsonMapper.builder().build().writer().writeValueAsString(List.of(new InLiteral()))); // error Jackson$InLiteral
    run(() -> MAPPER.writeValueAsString(all())); // error Jackson$Returned
    run(() -> parse(JSON, ThroughHelper.class) != null); // error Jackson$ThroughHelper
    run(() -> later(InLambda.class) != null); // error Jackson$InLambda
    run(() -> print(new Printed())); // error Jackson$Printed
    run(() -> MAPPER.readValue("{\"address\":{}}", HintedOuter.class) != null); // error Jackson$Address
    run(() -> MAPPER.readValue("{\"data\":{}}", new TypeReference<HintedResult<Payload>>() {}) != null); // error Jackson$Payload
    run(() -> MAPPER.readValue("{\"@type\":\"cat\"}", HintedAnimal.class) != null); // error Jackson$Cat
    run(() -> MAPPER.writeValueAsString(new HintedChild())); // error Jackson$Base
    run(() -> MAPPER.writeValueAsString(new Annotated())); // error Jackson$AnnotatedWriter
    run(() -> MAPPER.writeValueAsString(new HintedSnake())); // error PropertyNamingStrategies$SnakeCaseStrategy
    run(() -> MAPPER.readValue("{}", HintedBuilt.class) != null); // error Jackson$Builder
    run(() -> MAPPER.writeValueAsString(Renamed.ONE)); // error Jackson$Renamed
    run(() -> new ObjectMapper().addMixIn(HintedMixed.class, MixIn.class).writeValueAsString(new HintedMixed())); // error Jackson$MixIn
    run(() -> MAPPER.writeValueAsString(new Partial())); // warning Jackson$Partial
    run(() -> MAPPER.writeValueAsString(new Shipped())); // warning Shipped
    run(() -> parseOrNull(Swallowed.class) != null); // warning Jackson$Swallowed
    run(() -> collected());
  }

  private static Object collected() throws IOException {
    List<InLocal> values = new ArrayList<>();
    values.add(new InLocal());
    return MAPPER.writeValueAsString(values); // error Jackson$InLocal
  }

  private static List<Returned> all() {
    return List.of(new Returned());
  }

  private static <T> T parse(String text, Class<T> type) {
    try {
      return MAPPER.readValue(text, type);
    } catch (IOException e) {
      System.err.println("bad input");
      throw new UncheckedIOException(e);
    }
  }

  private static <T> T parseOrNull(Class<T> type) {
    try {
      return MAPPER.readValue(JSON, type);
    } catch (IOException e) {
      return null;
    }
  }

  private static <T> T later(Class<T> type) {
    return java.util.Optional.of(JSON).map(text -> parse(text, type)).get();
  }

  private static String print(Object value) throws IOException {
    return value instanceof String text ? text : MAPPER.writeValueAsString(value);
  }

  private static ObjectMapper custom() {
    return new ObjectMapper().registerModule(new SimpleModule().addSerializer(Money.class, new MoneyWriter()).addDeserializer(Money.class, new MoneyReader()));
  }

  public static class HintedBean {
    private String name;
    public String getName() { return name; }
    public void setName(String name) { this.name = name; }
  }

  @JsonIgnoreProperties("listed")
  public static class HintedSecretive {
    public int shown;
    public Secret listed = new Secret();
    @JsonIgnore public Secret ignored = new Secret();
    public transient Secret passing = new Secret();
    private Secret hidden = new Secret();
  }

  public static class HintedValue {
    public Secret secret = new Secret();
    @JsonValue public String text() { return "value"; }
  }

  public static class HintedCustom {
    @JsonSerialize(using = HintedWriter.class) public Secret secret = new Secret();
  }

  public static class HintedWriter extends JsonSerializer<Object> {
    @Override public void serialize(Object value, JsonGenerator out, SerializerProvider provider) throws IOException { out.writeNumber(1); }
  }

  public static class AnnotatedWriter extends HintedWriter {}

  public static class MoneyWriter extends JsonSerializer<Money> {
    @Override public void serialize(Money value, JsonGenerator out, SerializerProvider provider) throws IOException { out.writeNumber(value.cents); }
  }

  public static class MoneyReader extends JsonDeserializer<Money> {
    @Override public Money deserialize(JsonParser in, DeserializationContext context) { return new Money(); }
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
  @JsonSubTypes(@JsonSubTypes.Type(value = Cat.class, name = "cat"))
  public interface HintedAnimal {}

  @JsonDeserialize(builder = Builder.class)
  public static class HintedBuilt {}

  public static class Builder { public HintedBuilt build() { return new HintedBuilt(); } }

  @JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
  public static class HintedSnake { public int twoWords; }

  @JsonSerialize(using = AnnotatedWriter.class)
  public static class Annotated { public int count; }

  public enum Color { RED }
  public enum Renamed { @JsonProperty("one") ONE }
  public static class Secret { public int code; }
  public static class Money { public int cents; }
  public static class Tags extends ArrayList<String> { public int getWeight() { return 1; } }
  public static class HintedId<T> { public int value; }
  public static class Phantom { public int count; }
  public static class MinimalBean { private String name; public void setName(String name) { this.name = name; } }
  public static class CreateUser { public String name; }
  public record UserRecord(String name) {}
  public static class Reply { public int getStatus() { return 1; } }
  public static class InArray { public String name; }
  public static class InList { public String name; }
  public static class InConstant { public String name; }
  public static class Constructed { public String name; }
  public static class ByReader { public String name; }
  public static class Converted { public String name; }
  public static class InLiteral { public String name; }
  public static class Returned { public String name; }
  public static class InLocal { public String name; }
  public static class ThroughHelper { public String name; }
  public static class InLambda { public String name; }
  public static class Printed { public String name; }
  public static class HintedOuter { public void setAddress(Address address) {} }
  public static class Address { public String street; }
  public static class HintedResult<T> { public T data; }
  public static class Payload { public String name; }
  public static class Cat implements HintedAnimal { public int lives; }
  public static class Base { private int id; public int getId() { return id; } }
  public static class HintedChild extends Base { public int own; }
  public static class HintedMixed { public int count; }
  public abstract static class MixIn { @JsonProperty("renamed") public int count; }
  public static class Partial { public int getKnown() { return 1; } public int getUnknown() { return 2; } }
  public static class HintedOwner { public Http.NeverMade never; }
  public static class Swallowed { public String name; }
}
