package rulesaot.fixes;

import java.lang.reflect.Modifier;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.ProxyFactory;
import org.apache.dubbo.rpc.ServerService;
import org.apache.dubbo.rpc.proxy.AbstractProxyInvoker;

/** Wraps Dubbo's proxy factories, to call a service whose class is not public through its interface. */
public final class DubboHiddenServices implements ProxyFactory {
  private final ProxyFactory wrapped;

  public DubboHiddenServices(ProxyFactory wrapped) {
    this.wrapped = wrapped;
  }

  @Override
  public <T> Invoker<T> getInvoker(T service, Class<T> type, URL url) {
    if (Modifier.isPublic(service.getClass().getModifiers()) || service instanceof ServerService) {
      return wrapped.getInvoker(service, type, url);
    }
    return new AbstractProxyInvoker<>(service, type, url) {
      @Override
      protected Object doInvoke(T target, String name, Class<?>[] parameters, Object[] arguments) throws ReflectiveOperationException {
        return type.getMethod(name, parameters).invoke(target, arguments);
      }
    };
  }

  @Override
  public <T> T getProxy(Invoker<T> invoker) {
    return wrapped.getProxy(invoker);
  }

  @Override
  public <T> T getProxy(Invoker<T> invoker, boolean generic) {
    return wrapped.getProxy(invoker, generic);
  }
}
