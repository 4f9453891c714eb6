package cases;

import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import java.util.List;
import org.springframework.beans.BeanUtils;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.http.HttpEntity;
import org.springframework.http.HttpMethod;
import org.springframework.http.converter.json.Jackson2ObjectMapperBuilder;
import org.springframework.util.ClassUtils;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestTemplate;
import org.springframework.web.reactive.function.client.WebClient;

/** Spring's clients and helpers. The clients need a server, so these cases are analyzed and not run. */
final class Http {
  static void cases(String url) throws Exception {
    var template = new RestTemplate();
    template.getForObject(url, String.class);
    template.getForObject(url, Resource.class);
    template.getForObject(url, Fetched.class, new Variable()); // error Http$Fetched
    template.postForLocation(url, new Posted()); // error Http$Posted
    template.exchange(url, HttpMethod.PUT, new HttpEntity<>(new Wrapped()), Void.class); // error Http$Wrapped
    RestClient.create().get().retrieve().body(new ParameterizedTypeReference<List<Listed>>() {}); // error Http$Listed
    RestClient.create().post().uri(url, new Variable()).body(new Sent()); // error Http$Sent
    WebClient.create().get().retrieve().bodyToFlux(Streamed.class); // error Http$Streamed
    WebClient.create().post().uri(url).bodyValue(new Pushed()); // error Http$Pushed
    new ClassPathResource("/library/spring.txt").getInputStream(); // error library/spring.txt

    Jackson2ObjectMapperBuilder.json().serializerByType(Printed.class, ToStringSerializer.instance).build().writeValueAsString(new Printed());
    template.put(url, new Jackson.HintedOwner()); // warning Http$NeverMade
    template.put(url, kind(url.isEmpty())); // warning Http$Kind

    ClassUtils.forName("cases.Http$Named", null); // error Http$Named
    ClassUtils.forName(new StringBuilder().append("cases.Http$").append("Built").toString(), null); // error Http$Built
    BeanUtils.copyProperties(new Jackson.HintedBean(), new Copy()); // error Http$Copy
  }

  private static Kind kind(boolean special) {
    return special ? new Kind() {} : new Kind();
  }

  public static class Printed { public int count; }
  public static class NeverMade { public int count; }
  public static class Kind { public int count; }
  public static class Named {}
  public static class Built {}
  public static class Copy { public void setName(String name) {} }
  public static class Variable { public int count; }
  public static class Fetched { public int count; }
  public static class Posted { public int count; }
  public static class Wrapped { public int count; }
  public static class Listed { public int count; }
  public static class Sent { public int count; }
  public static class Streamed { public int count; }
  public static class Pushed { public int count; }
}
