package rulesaot.fixes;

import java.lang.reflect.Proxy;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.metadata.MetadataService;
import org.apache.dubbo.metadata.MetadataServiceV2;
import org.apache.dubbo.metadata.MetadataServiceV2Detector;
import org.apache.dubbo.registry.client.metadata.MetadataUtils.RemoteMetadataService;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.Protocol;
import org.apache.dubbo.rpc.ProxyFactory;
import org.apache.dubbo.rpc.model.ConsumerModel;
import org.apache.dubbo.rpc.model.ModuleModel;
import org.apache.dubbo.rpc.service.Destroyable;
import org.apache.dubbo.rpc.service.EchoService;
import org.apache.dubbo.rpc.stub.StubSuppliers;

/** Wraps Dubbo's proxy factories, to ask for a provider's metadata in the version that it has announced. */
public final class DubboMetadataV2 implements ProxyFactory {
  private final ProxyFactory wrapped;

  public DubboMetadataV2(ProxyFactory wrapped) {
    this.wrapped = wrapped;
  }

  @Override
  public <T> T getProxy(Invoker<T> invoker) {
    return getProxy(invoker, false);
  }

  @Override
  public <T> T getProxy(Invoker<T> invoker, boolean generic) {
    URL url = invoker.getUrl();
    if (invoker.getInterface() != MetadataService.class || !"2.0.0".equals(url.getVersion()) || !MetadataServiceV2Detector.support()) {
      return wrapped.getProxy(invoker, generic);
    }
    RemoteMetadataService remote = refer(url);
    Class<?>[] interfaces = {MetadataService.class, EchoService.class, Destroyable.class};
    return invoker.getInterface().cast(Proxy.newProxyInstance(getClass().getClassLoader(), interfaces, (proxy, method, args) -> {
      switch (method.getName()) {
        case "getMetadataInfo":
          return remote.getRemoteMetadata((String) args[0]);
        case "$destroy":
          remote.destroy();
          invoker.destroy();
          return null;
        default:
          if (method.getDeclaringClass() != Object.class) {
            throw new UnsupportedOperationException(method.getName());
          }
          return method.invoke(invoker, args);
      }
    }));
  }

  private static RemoteMetadataService refer(URL first) {
    String api = MetadataServiceV2.class.getName();
    URL url = first.setPath(api).addParameter("proxy", "nativestub");
    ModuleModel module = url.getOrDefaultApplicationModel().getInternalModule();
    ConsumerModel consumer = module.registerInternalConsumer(MetadataServiceV2.class, url, StubSuppliers.getServiceDescriptor(api));
    Protocol protocol = module.getExtensionLoader(Protocol.class).getExtension(url.getProtocol(), false);
    MetadataServiceV2 stub = StubSuppliers.createStub(api, protocol.refer(MetadataServiceV2.class, url.setServiceModel(consumer)));
    consumer.setProxyObject(stub);
    consumer.initMethodModels();
    return new RemoteMetadataService(consumer, stub, module);
  }

  @Override
  public <T> Invoker<T> getInvoker(T service, Class<T> type, URL url) {
    return wrapped.getInvoker(service, type, url);
  }
}
