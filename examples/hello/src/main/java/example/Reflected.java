package example;

/** Marks a class for reflection. BUILD.bazel names this annotation, so no hint names the class. */
@interface Reflected {}
