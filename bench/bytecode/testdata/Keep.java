package library;

public @interface Keep {}
