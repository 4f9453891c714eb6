package example.plain;

import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.Set;
import org.apache.dubbo.config.ProtocolConfig;
import org.apache.dubbo.config.ReferenceConfig;
import org.apache.dubbo.config.ServiceConfig;
import org.apache.dubbo.config.bootstrap.DubboBootstrap;
import org.apache.dubbo.config.bootstrap.builders.ReferenceBuilder;
import org.apache.dubbo.rpc.service.GenericService;

/** Dubbo through its API alone. The first argument is "provider" or "consumer". */
public class Plain {
  public static void main(String[] args) {
    int port = Integer.getInteger("port");
    var dubbo = DubboBootstrap.getInstance().application("plain-" + args[0]);
    if (args[0].equals("provider")) {
      var service = new ServiceConfig<Greeter>();
      service.setInterface(Greeter.class);
      service.setRef(new Doorman());
      dubbo.protocol(new ProtocolConfig("tri", port)).service(service).start();
      System.out.println("> ready");
      dubbo.await();
      return;
    }

    String url = "tri://127.0.0.1:" + port;
    ReferenceConfig<Greeter> typed = ReferenceBuilder.<Greeter>newBuilder().interfaceClass(Greeter.class).url(url).build();
    ReferenceConfig<GenericService> generic =
        ReferenceBuilder.<GenericService>newBuilder().interfaceName("example.plain.Greeter").generic(true).url(url).build();
    dubbo.reference(typed).reference(generic).start();
    System.out.println("> ready");
    for (var commands = new Scanner(System.in); commands.hasNextLine(); ) {
      System.out.println("> " + (commands.nextLine().equals("generic") ? friend(generic.get()) : greet(typed.get())));
    }
    System.exit(0);
  }

  private static Object greet(Greeter greeter) {
    var person = new Greeter.Person();
    person.name = "Ada";
    person.languages = Set.of("en", "zh");
    return greeter.greet(person);
  }

  private static Object friend(GenericService greeter) {
    Object[] arguments = {Map.of("name", "Bo", "languages", List.of("sv"))};
    return ((Map<?, ?>) greeter.$invoke("friendOf", new String[] {"example.plain.Greeter$Person"}, arguments)).get("name");
  }
}
