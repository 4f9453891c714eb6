package sum;

import org.graalvm.nativeimage.IsolateThread;
import org.graalvm.nativeimage.c.function.CEntryPoint;

public final class Adder {
  @CEntryPoint(name = "add")
  static int add(IsolateThread thread, int a, int b) {
    return java.math.BigInteger.valueOf(a).add(java.math.BigInteger.valueOf(b)).intValue();
  }
}
