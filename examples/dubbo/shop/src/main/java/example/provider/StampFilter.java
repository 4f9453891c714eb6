package example.provider;

import org.apache.dubbo.common.extension.Activate;
import org.apache.dubbo.rpc.Filter;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.Result;
import org.apache.dubbo.rpc.RpcContext;

/** An extension of our own, which Dubbo finds through META-INF/dubbo. */
@Activate(group = "provider")
public class StampFilter implements Filter {
  @Override
  public Result invoke(Invoker<?> invoker, Invocation invocation) {
    RpcContext.getServiceContext().set("stamp", "saw " + invocation.getMethodName());
    return invoker.invoke(invocation);
  }
}
