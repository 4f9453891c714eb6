package example.model;

import java.io.Serializable;
import java.util.List;

public record Tags(List<String> names) implements Serializable {}
