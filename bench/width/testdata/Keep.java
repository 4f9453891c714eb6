package org.library;

public @interface Keep {}
