package app;

public @interface Bound {}
