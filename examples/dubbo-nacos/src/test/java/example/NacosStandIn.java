package example;

import com.alibaba.nacos.api.config.remote.request.ConfigBatchListenRequest;
import com.alibaba.nacos.api.config.remote.request.ConfigChangeNotifyRequest;
import com.alibaba.nacos.api.config.remote.request.ConfigPublishRequest;
import com.alibaba.nacos.api.config.remote.request.ConfigQueryRequest;
import com.alibaba.nacos.api.config.remote.response.ConfigChangeBatchListenResponse;
import com.alibaba.nacos.api.config.remote.response.ConfigPublishResponse;
import com.alibaba.nacos.api.config.remote.response.ConfigQueryResponse;
import com.alibaba.nacos.api.grpc.auto.BiRequestStreamGrpc;
import com.alibaba.nacos.api.grpc.auto.Payload;
import com.alibaba.nacos.api.grpc.auto.RequestGrpc;
import com.alibaba.nacos.api.naming.pojo.Instance;
import com.alibaba.nacos.api.naming.pojo.ServiceInfo;
import com.alibaba.nacos.api.naming.remote.NamingRemoteConstants;
import com.alibaba.nacos.api.naming.remote.request.AbstractNamingRequest;
import com.alibaba.nacos.api.naming.remote.request.InstanceRequest;
import com.alibaba.nacos.api.naming.remote.request.NotifySubscriberRequest;
import com.alibaba.nacos.api.naming.remote.request.ServiceListRequest;
import com.alibaba.nacos.api.naming.remote.request.ServiceQueryRequest;
import com.alibaba.nacos.api.naming.remote.request.SubscribeServiceRequest;
import com.alibaba.nacos.api.naming.remote.response.InstanceResponse;
import com.alibaba.nacos.api.naming.remote.response.QueryServiceResponse;
import com.alibaba.nacos.api.naming.remote.response.ServiceListResponse;
import com.alibaba.nacos.api.naming.remote.response.SubscribeServiceResponse;
import com.alibaba.nacos.api.remote.request.ConnectionSetupRequest;
import com.alibaba.nacos.api.remote.request.HealthCheckRequest;
import com.alibaba.nacos.api.remote.request.Request;
import com.alibaba.nacos.api.remote.request.ServerCheckRequest;
import com.alibaba.nacos.api.remote.response.ErrorResponse;
import com.alibaba.nacos.api.remote.response.HealthCheckResponse;
import com.alibaba.nacos.api.remote.response.Response;
import com.alibaba.nacos.api.remote.response.ServerCheckResponse;
import com.alibaba.nacos.common.remote.PayloadRegistry;
import com.alibaba.nacos.common.remote.client.grpc.GrpcUtils;
import com.alibaba.nacos.common.utils.MD5Utils;
import com.alibaba.nacos.shaded.io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import com.alibaba.nacos.shaded.io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;

/**
 * Answers the real Nacos client over its gRPC protocol, because Nacos publishes no server as a Maven
 * artifact. It keeps instances and configuration in memory, and pushes each change to all clients.
 */
final class NacosStandIn {
  private static final int GRPC_PORT_OFFSET = 1000;

  private final Map<String, String> configuration = new HashMap<>();
  private final Map<String, List<Instance>> instances = new HashMap<>();
  /** The streams to the clients, by their module: "config" or "naming". */
  private final Map<StreamObserver<Payload>, String> clients = new HashMap<>();

  NacosStandIn(int port) throws IOException {
    PayloadRegistry.init();
    var requests = new RequestGrpc.RequestImplBase() {
      @Override
      public void request(Payload request, StreamObserver<Payload> response) {
        response.onNext(GrpcUtils.convert(answer(GrpcUtils.parse(request))));
        response.onCompleted();
      }
    };
    var streams = new BiRequestStreamGrpc.BiRequestStreamImplBase() {
      @Override
      public StreamObserver<Payload> requestBiStream(StreamObserver<Payload> client) {
        return new Connection(client);
      }
    };
    NettyServerBuilder.forAddress(new InetSocketAddress("127.0.0.1", port + GRPC_PORT_OFFSET)).addService(requests).addService(streams).build().start();
  }

  synchronized void configure(String group, String key, String content) {
    configuration.put(group + "/" + key, content);
    push("config", ConfigChangeNotifyRequest.build(key, group, ""));
  }

  synchronized String configuration(String group, String key) {
    return configuration.get(group + "/" + key);
  }

  synchronized List<Integer> ports(String service) {
    return instances.getOrDefault(service, List.of()).stream().map(Instance::getPort).toList();
  }

  private synchronized Response answer(Object request) {
    return switch (request) {
      case ServerCheckRequest check -> new ServerCheckResponse(UUID.randomUUID().toString(), false);
      case HealthCheckRequest check -> new HealthCheckResponse();
      case ConfigQueryRequest query -> configuration(query.getGroup(), query.getDataId()) instanceof String content
          ? ConfigQueryResponse.buildSuccessResponse(content)
          : ConfigQueryResponse.buildFailResponse(ConfigQueryResponse.CONFIG_NOT_FOUND, "not found");
      case ConfigPublishRequest publish -> {
        configure(publish.getGroup(), publish.getDataId(), publish.getContent());
        yield ConfigPublishResponse.buildSuccessResponse();
      }
      case ConfigBatchListenRequest listen -> changes(listen);
      case InstanceRequest change -> {
        var known = instances.computeIfAbsent(change.getServiceName(), name -> new ArrayList<>());
        known.removeIf(instance -> instance.getPort() == change.getInstance().getPort());
        if (change.getType().equals(NamingRemoteConstants.REGISTER_INSTANCE)) {
          change.getInstance().setServiceName(change.getGroupName() + "@@" + change.getServiceName());
          known.add(change.getInstance());
        }
        push("naming", NotifySubscriberRequest.buildNotifySubscriberRequest(service(change)));
        yield new InstanceResponse(change.getType());
      }
      case ServiceListRequest list -> ServiceListResponse.buildSuccessResponse(instances.size(), List.copyOf(instances.keySet()));
      case ServiceQueryRequest query -> QueryServiceResponse.buildSuccessResponse(service(query));
      case SubscribeServiceRequest subscribe -> new SubscribeServiceResponse(200, "", service(subscribe));
      default -> ErrorResponse.build(501, "the stand-in does not know " + request.getClass());
    };
  }

  private Response changes(ConfigBatchListenRequest listen) {
    var response = new ConfigChangeBatchListenResponse();
    for (var entry : listen.getConfigListenContexts()) {
      String content = configuration(entry.getGroup(), entry.getDataId());
      if (!Objects.equals(entry.getMd5(), content == null ? "" : MD5Utils.md5Hex(content, "UTF-8"))) {
        response.addChangeConfig(entry.getDataId(), entry.getGroup(), entry.getTenant());
      }
    }
    return response;
  }

  private ServiceInfo service(AbstractNamingRequest request) {
    var service = new ServiceInfo();
    service.setName(request.getServiceName());
    service.setGroupName(request.getGroupName());
    service.setHosts(new ArrayList<>(instances.getOrDefault(request.getServiceName(), List.of())));
    service.setLastRefTime(System.currentTimeMillis());
    return service;
  }

  private void push(String module, Request request) {
    clients.forEach((client, itsModule) -> {
      if (module.equals(itsModule)) {
        client.onNext(GrpcUtils.convert(request));
      }
    });
  }

  private final class Connection implements StreamObserver<Payload> {
    private final StreamObserver<Payload> client;

    Connection(StreamObserver<Payload> client) {
      this.client = client;
    }

    @Override
    public void onNext(Payload payload) {
      if (GrpcUtils.parse(payload) instanceof ConnectionSetupRequest setup) {
        synchronized (NacosStandIn.this) {
          clients.put(client, setup.getLabels().get("module"));
        }
      }
    }

    @Override
    public void onError(Throwable failure) {
      onCompleted();
    }

    @Override
    public void onCompleted() {
      synchronized (NacosStandIn.this) {
        clients.remove(client);
      }
    }
  }
}
