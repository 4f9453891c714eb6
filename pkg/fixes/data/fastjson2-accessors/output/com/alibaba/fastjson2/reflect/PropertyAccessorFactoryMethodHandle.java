package com.alibaba.fastjson2.reflect;

import com.alibaba.fastjson2.introspect.PropertyAccessor;
import com.alibaba.fastjson2.introspect.PropertyAccessorFactory;
import com.alibaba.fastjson2.introspect.PropertyAccessorFactoryUnsafe;
import java.lang.reflect.Field;

/** Has fastjson2 call methods by reflection. The name is the one that JSONFactory looks for. */
public final class PropertyAccessorFactoryMethodHandle extends PropertyAccessorFactory {
  // Reflection cannot open the JDK's own fields, such as those of an exception.
  private final PropertyAccessorFactory fields = new PropertyAccessorFactoryUnsafe();

  @Override
  public PropertyAccessor create(Field field) {
    return fields.create(field);
  }
}
