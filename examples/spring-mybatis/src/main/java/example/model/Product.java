package example.model;

import java.io.Serializable;
import java.math.BigDecimal;

public record Product(String code, String name, BigDecimal price, Tags tags) implements Serializable {}
