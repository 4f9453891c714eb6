package rulesaot.recorder;

import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** One access from one place. */
final class Event {
  /** Reading a whole stack is slow, so after its first few times an event is sampled. */
  private static final int ALWAYS = 32;

  private static final int THEN_EVERY = 256;

  private static final Map<Event, AtomicLong> COUNTS = new ConcurrentHashMap<>();

  /** Set while a thread records, which itself runs hooks. */
  private static final ThreadLocal<Boolean> BUSY = new ThreadLocal<>();

  private final String kind;
  private final Class<?> type;
  private String name = "";
  private String detail = "";
  private String flags = "";
  private Class<?>[] types;
  private Class<?> via;
  private boolean onBehalf;
  private Class<?> caller;
  private int callerOffset;

  Event(String kind, Class<?> type) {
    this.kind = kind;
    this.type = type;
  }

  Event name(String value) {
    name = value;
    return this;
  }

  Event detail(String value) {
    detail = value;
    return this;
  }

  /** The flags are explained where they are read, in recording.go. */
  Event flag(char value) {
    flags += value;
    return this;
  }

  Event types(Class<?>[] value) {
    types = value;
    return this;
  }

  Event via(Class<?> value) {
    via = value;
    return this;
  }

  /** Marks an access that the JDK makes for the nearest caller outside it. */
  Event onBehalf() {
    onBehalf = true;
    return this;
  }

  void record() {
    if (BUSY.get() != null || type != null && isGenerated(type)) {
      return;
    }
    BUSY.set(Boolean.TRUE);
    try {
      StackWalker.StackFrame frame = Callers.find(onBehalf);
      if (frame == null) {
        return;
      }
      caller = frame.getDeclaringClass();
      callerOffset = frame.getByteCodeIndex();
      // The JVM calls a loader to link classes. A program's call of one is recorded where it is made.
      boolean delegates = kind.equals("class") && ClassLoader.class.isAssignableFrom(caller);
      if (!delegates && !Proxy.class.isAssignableFrom(caller) && !Callers.isBuildersConcern(caller, via != null ? via : type) && isDue()) {
        Log.access(fields(), new Throwable().getStackTrace());
      }
    } finally {
      BUSY.set(null);
    }
  }

  /** No hint can name such a class, and the builder registers what the JDK needs of it. */
  private static boolean isGenerated(Class<?> type) {
    return type.isHidden() || Proxy.class.isAssignableFrom(type) && type != Proxy.class;
  }

  private boolean isDue() {
    AtomicLong count = COUNTS.get(this);
    if (count == null) {
      COUNTS.putIfAbsent(this, new AtomicLong());
      count = COUNTS.get(this);
    }
    long times = count.incrementAndGet();
    return times <= ALWAYS || times % THEN_EVERY == 0;
  }

  private String[] fields() {
    StringBuilder list = new StringBuilder(detail);
    for (int i = 0; types != null && i < types.length; i++) {
      list.append(i == 0 ? "" : ";").append(types[i].getTypeName());
    }
    String all = flags;
    all += type != null && Callers.isJdk(type) ? "j" : "";
    all += type != null && !type.isArray() && Modifier.isAbstract(type.getModifiers()) ? "a" : "";
    all += Callers.isJdk(caller) || caller.isHidden() ? "i" : "";
    return new String[] {kind, all, type == null ? "" : type.getTypeName(), name, list.toString(), via == null ? "" : via.getTypeName()};
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Event e
        && type == e.type
        && via == e.via
        && caller == e.caller
        && callerOffset == e.callerOffset
        && kind.equals(e.kind)
        && name.equals(e.name)
        && detail.equals(e.detail)
        && Arrays.equals(types, e.types);
  }

  @Override
  public int hashCode() {
    return ((Objects.hashCode(type) * 31 + name.hashCode()) * 31 + caller.hashCode()) * 31 + callerOffset + Arrays.hashCode(types);
  }
}
