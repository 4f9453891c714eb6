package example;

import jakarta.annotation.Priority;
import jakarta.interceptor.AroundInvoke;
import jakarta.interceptor.Interceptor;
import jakarta.interceptor.InterceptorBinding;
import jakarta.interceptor.InvocationContext;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.concurrent.atomic.AtomicInteger;

@Counting.Counted
@Interceptor
@Priority(Interceptor.Priority.APPLICATION)
public class Counting {
  @InterceptorBinding
  @Retention(RetentionPolicy.RUNTIME)
  public @interface Counted {}

  static final AtomicInteger CALLS = new AtomicInteger();

  @AroundInvoke
  Object count(InvocationContext call) throws Exception {
    CALLS.incrementAndGet();
    return call.proceed();
  }
}
