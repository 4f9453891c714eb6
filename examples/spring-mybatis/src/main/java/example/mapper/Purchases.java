package example.mapper;

import example.model.Purchase;
import java.util.List;
import org.apache.ibatis.annotations.Param;

public interface Purchases {
  void insert(Purchase purchase);

  void insertLines(Purchase purchase);

  List<Purchase> search(@Param("customer") String customer, @Param("states") List<Purchase.State> states);

  List<Object> sales();

  default void add(Purchase purchase) {
    insert(purchase);
    insertLines(purchase);
  }
}
