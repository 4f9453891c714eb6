package example.faults.dubbo;

import static example.faults.Case.expect;

import com.alibaba.fastjson2.JSON;
import example.faults.Case;
import java.util.List;

class Fastjson2Cases {
  static final List<Case> ALL =
      List.of(
          new Fastjson2Read(),
          new Fastjson2Write(),
          new Fastjson2Hinted());

  static class Fastjson2Read implements Case.Fault {
    public static class Ticket {
      public int seat;
    }

    @Override
    public void run() throws Throwable {
      expect(12, JSON.parseObject("{\"seat\":12}", Ticket.class).seat);
    }
  }

  static class Fastjson2Write implements Case.Fault {
    public static class Label {
      public String text = "fragile";
    }

    @Override
    public void run() throws Throwable {
      expect("{\"text\":\"fragile\"}", JSON.toJSONString(new Label()));
    }
  }

  static class Fastjson2Hinted implements Case.Control {
    public static class Shelf {
      public int row;
    }

    @Override
    public void run() throws Throwable {
      expect("{\"row\":2}", JSON.toJSONString(JSON.parseObject("{\"row\":2}", Shelf.class)));
    }
  }
}
