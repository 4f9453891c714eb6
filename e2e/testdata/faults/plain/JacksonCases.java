package example.faults.plain;

import static example.faults.Case.expect;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import com.fasterxml.jackson.databind.module.SimpleModule;
import example.faults.Case;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

class JacksonCases {
  static final List<Case> ALL =
      List.of(
          new ReadBean(),
          new WriteBean(),
          new ConvertToRecord(),
          new ListOfBeans(),
          new BeanInMap(),
          new NestedBean(),
          new Subtype(),
          new NamedDeserializer(),
          new NamingStrategy(),
          new EnumValue(),
          new TreesAndMaps(),
          new HintedBinding(),
          new RegisteredDeserializer());

  private static final ObjectMapper MAPPER = new ObjectMapper();

  static class ReadBean implements Case.Fault {
    static class CreateUser {
      public String name;
    }

    @Override
    public void run() throws Throwable {
      expect("Ada", MAPPER.readValue("{\"name\":\"Ada\"}", CreateUser.class).name);
    }
  }

  static class WriteBean implements Case.Fault {
    static class Receipt {
      public int getTotal() {
        return 5;
      }
    }

    @Override
    public void run() throws Throwable {
      expect("{\"total\":5}", MAPPER.writeValueAsString(new Receipt()));
    }
  }

  static class ConvertToRecord implements Case.Fault {
    record Address(String city) {}

    @Override
    public void run() throws Throwable {
      expect("Oslo", MAPPER.convertValue(Map.of("city", "Oslo"), Address.class).city());
    }
  }

  static class ListOfBeans implements Case.Fault {
    static class Tag {
      public String label;
    }

    @Override
    public void run() throws Throwable {
      expect("new", MAPPER.readValue("[{\"label\":\"new\"}]", new TypeReference<List<Tag>>() {}).get(0).label);
    }
  }

  static class BeanInMap implements Case.Fault {
    static class Detail {
      public int code = 4;
    }

    @Override
    public void run() throws Throwable {
      Map<String, Object> body = new TreeMap<>();
      body.put("detail", new Detail());
      expect("{\"detail\":{\"code\":4}}", MAPPER.writeValueAsString(body));
    }
  }

  /** Only Invoice has a hint. */
  static class NestedBean implements Case.Fault {
    static class Payer {
      public String name;
    }

    static class Invoice {
      public Payer payer;
    }

    @Override
    public void run() throws Throwable {
      expect("Ada", MAPPER.readValue("{\"payer\":{\"name\":\"Ada\"}}", Invoice.class).payer.name);
    }
  }

  /** Only Payment has a hint. */
  static class Subtype implements Case.Fault {
    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes(@JsonSubTypes.Type(value = Card.class, name = "card"))
    abstract static class Payment {}

    static class Card extends Payment {}

    @Override
    public void run() throws Throwable {
      expect(true, MAPPER.readValue("{\"kind\":\"card\"}", Payment.class) instanceof Card);
    }
  }

  /** Only Price has a hint. */
  static class NamedDeserializer implements Case.Fault {
    static class Cents extends JsonDeserializer<Integer> {
      @Override
      public Integer deserialize(JsonParser parser, DeserializationContext context) throws IOException {
        return 100 * parser.getIntValue();
      }
    }

    static class Price {
      @JsonDeserialize(using = Cents.class)
      public Integer amount;
    }

    @Override
    public void run() throws Throwable {
      expect(200, MAPPER.readValue("{\"amount\":2}", Price.class).amount);
    }
  }

  /** Person has a hint, and the metadata repository has the one for the strategy. */
  static class NamingStrategy implements Case.Control {
    @JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
    static class Person {
      public String firstName = "Ada";
    }

    @Override
    public List<String> subjects() {
      return List.of("com.fasterxml.jackson.databind.PropertyNamingStrategies$SnakeCaseStrategy");
    }

    @Override
    public void run() throws Throwable {
      expect("{\"first_name\":\"Ada\"}", MAPPER.writeValueAsString(new Person()));
    }
  }

  static class EnumValue implements Case.Fault {
    enum Status {
      PAID;

      @JsonValue
      public String code() {
        return "p";
      }
    }

    @Override
    public void run() throws Throwable {
      expect("\"p\"", MAPPER.writeValueAsString(Status.PAID));
    }
  }

  static class TreesAndMaps implements Case.Control {
    @Override
    public void run() throws Throwable {
      expect(1, MAPPER.readTree("{\"a\":1}").get("a").intValue());
      expect(Map.of("a", List.of("b")), MAPPER.readValue("{\"a\":[\"b\"]}", Map.class));
      expect(List.of("b"), MAPPER.readValue("[\"b\"]", new TypeReference<List<String>>() {}));
      expect("{\"a\":1}", MAPPER.writeValueAsString(new TreeMap<>(Map.of("a", 1))));
    }
  }

  static class HintedBinding implements Case.Control {
    enum Size {
      SMALL
    }

    record Line(String product, Size size) {}

    static class Order {
      public List<Line> lines;
    }

    @Override
    public void run() throws Throwable {
      String json = "{\"lines\":[{\"product\":\"tea\",\"size\":\"SMALL\"}]}";
      expect(json, MAPPER.writeValueAsString(MAPPER.readValue(json, Order.class)));
    }
  }

  /** Jackson lists the members of Sku, and uses none. */
  static class RegisteredDeserializer implements Case.Control {
    static class Sku {
      String code;
    }

    static class Skus extends JsonDeserializer<Sku> {
      @Override
      public Sku deserialize(JsonParser parser, DeserializationContext context) throws IOException {
        var sku = new Sku();
        sku.code = parser.getText();
        return sku;
      }
    }

    @Override
    public void run() throws Throwable {
      var mapper = new ObjectMapper().registerModule(new SimpleModule().addDeserializer(Sku.class, new Skus()));
      expect("a1", mapper.readValue("\"a1\"", Sku.class).code);
    }
  }
}
