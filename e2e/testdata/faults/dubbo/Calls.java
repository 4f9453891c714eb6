package example.faults.dubbo;

import static example.faults.Case.expect;

import example.faults.Case;
import java.io.Serializable;
import java.util.List;
import org.apache.dubbo.common.extension.SPI;
import org.apache.dubbo.config.ReferenceConfig;
import org.apache.dubbo.config.ServiceConfig;
import org.apache.dubbo.config.annotation.DubboReference;
import org.apache.dubbo.config.annotation.DubboService;
import org.apache.dubbo.rpc.model.ApplicationModel;
import org.springframework.stereotype.Component;

public class Calls {
  static final List<Case> ALL =
      List.of(
          new PayloadInObject(),
          new ReferenceInCode(),
          new ServiceInCode(),
          new ExtensionInCode(),
          new AnnotatedService(),
          new DeclaredException(),
          new ListedExtension());

  public interface Echo {
    Object echo(Object value);

    AnnotatedService.Parcel weigh(AnnotatedService.Parcel parcel) throws DeclaredException.TooHeavy;
  }

  @DubboService
  public static class EchoProvider implements Echo {
    @Override
    public Object echo(Object value) {
      return value;
    }

    @Override
    public AnnotatedService.Parcel weigh(AnnotatedService.Parcel parcel) throws DeclaredException.TooHeavy {
      if (parcel.grams > 1000) {
        throw new DeclaredException.TooHeavy("over a kilogram");
      }
      return parcel;
    }
  }

  @Component
  public static class Client {
    @DubboReference(url = Main.ADDRESS)
    Echo echo;
  }

  static Echo echo() {
    return Main.context.getBean(Client.class).echo;
  }

  public static class PayloadInObject implements Case.Fault {
    public static class Coupon implements Serializable {
      public String code;
    }

    @Override
    public void run() throws Throwable {
      var coupon = new Coupon();
      coupon.code = "tea";
      expect("tea", ((Coupon) echo().echo(coupon)).code);
    }
  }

  /** The provider has its annotation. The reference does not, and no literal names its interface. */
  public static class ReferenceInCode implements Case.Fault {
    public interface Clock {
      int hour();
    }

    @DubboService
    public static class Noon implements Clock {
      @Override
      public int hour() {
        return 12;
      }
    }

    @Override
    public void run() throws Throwable {
      var reference = new ReferenceConfig<Clock>();
      reference.setInterface(Noon.class.getInterfaces()[0]);
      reference.setUrl(Main.ADDRESS);
      expect(12, reference.get().hour());
    }
  }

  public static class ServiceInCode implements Case.Fault {
    public interface Stock {
      int count();
    }

    @Override
    public void run() throws Throwable {
      var service = new ServiceConfig<Stock>();
      Stock stock = () -> 5;
      service.setInterface(stock.getClass().getInterfaces()[0]); // A literal would get its hints.
      service.setRef(stock);
      service.export();
      expect("count", service.getExportedUrls().getFirst().getParameter("methods"));
    }
  }

  public static class ExtensionInCode implements Case.Fault {
    @SPI
    public interface Rounding {}

    public static class Up implements Rounding {}

    @Override
    public void run() throws Throwable {
      var loader = ApplicationModel.defaultModel().getExtensionLoader(Rounding.class);
      loader.addExtension("up", Up.class);
      expect(true, loader.getExtension("up") instanceof Up);
    }
  }

  public static class AnnotatedService implements Case.Control {
    public static class Parcel implements Serializable {
      public int grams;

      public Parcel() {}

      Parcel(int grams) {
        this.grams = grams;
      }
    }

    @Override
    public void run() throws Throwable {
      expect(20, echo().weigh(new Parcel(20)).grams);
    }
  }

  public static class DeclaredException implements Case.Control {
    public static class TooHeavy extends Exception {
      public TooHeavy(String message) {
        super(message);
      }
    }

    @Override
    public void run() throws Throwable {
      try {
        echo().weigh(new AnnotatedService.Parcel(2000));
        throw new AssertionError("the parcel was accepted");
      } catch (TooHeavy refusal) {
        expect("over a kilogram", refusal.getMessage());
      }
    }
  }

  public static class ListedExtension implements Case.Control {
    @SPI
    public interface Discount {}

    public static class Half implements Discount {}

    @Override
    public void run() throws Throwable {
      expect(true, ApplicationModel.defaultModel().getExtensionLoader(Discount.class).getExtension("half") instanceof Half);
    }
  }
}
