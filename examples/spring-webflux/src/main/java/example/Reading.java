package example;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.time.Instant;

record Reading(@JsonProperty("taken_at") Instant time, double celsius, Sky sky) {
  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
  @JsonSubTypes({@JsonSubTypes.Type(value = Clear.class, name = "clear"), @JsonSubTypes.Type(value = Rain.class, name = "rain")})
  sealed interface Sky {}

  record Clear() implements Sky {}

  record Rain(int millimetres) implements Sky {}
}
