package example.provider;

import org.apache.dubbo.common.URL;
import org.apache.dubbo.common.extension.Activate;
import org.apache.dubbo.remoting.utils.UrlUtils;
import org.apache.dubbo.rpc.Filter;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.Result;
import org.apache.dubbo.rpc.RpcContext;

/** Notes who serves a call, and how. The region comes from the configuration centre. */
@Activate(group = "provider")
public class StampFilter implements Filter {
  @Override
  public Result invoke(Invoker<?> invoker, Invocation invocation) {
    URL url = invoker.getUrl();
    String stamp = String.join(" ", url.getProtocol(), UrlUtils.serializationOrDefault(url), url.getParameter("region"));
    RpcContext.getServiceContext().set("stamp", stamp + " " + ProcessHandle.current().pid());
    return invoker.invoke(invocation);
  }
}
