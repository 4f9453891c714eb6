package com.fasterxml.jackson.databind;

/** Has the two signatures that the services use. Nothing runs it. */
public class ObjectMapper {
  public native <T> T readValue(String text, Class<T> type);

  public native String writeValueAsString(Object value);
}
