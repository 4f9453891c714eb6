package com.shop;

public @interface Bound {}
