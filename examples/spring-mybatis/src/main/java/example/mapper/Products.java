package example.mapper;

import example.model.Product;
import java.math.BigDecimal;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;

public interface Products {
  @Select("select code, name, price, tags from product where code = #{code}")
  Product find(String code);

  @Insert("insert into product values (#{code}, #{name}, #{price}, #{tags})")
  void add(Product product);

  @Update("update product set price = #{price} where code = #{code}")
  void reprice(@Param("code") String code, @Param("price") BigDecimal price);
}
