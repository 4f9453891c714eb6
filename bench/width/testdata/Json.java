package com.shop;

import com.fasterxml.jackson.databind.ObjectMapper;

/** The helper that every service calls. */
public class Json {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  public static <T> T read(String text, Class<T> type) {
    return MAPPER.readValue(text, type);
  }

  public static String write(Object value) {
    return MAPPER.writeValueAsString(value);
  }
}
