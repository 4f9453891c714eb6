package example;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;
import org.springframework.web.service.registry.HttpServiceGroup;
import org.springframework.web.service.registry.ImportHttpServices;

@SpringBootApplication
@ImportHttpServices(group = "stations", types = Stations.class, clientType = HttpServiceGroup.ClientType.WEB_CLIENT)
public class Weather {
  public static void main(String[] args) {
    SpringApplication.run(Weather.class, args);
  }

  @Bean
  RouterFunction<ServerResponse> routes() {
    return RouterFunctions.route().POST("/echo", request -> ServerResponse.ok().body(request.bodyToFlux(DataBuffer.class), DataBuffer.class)).build();
  }
}
