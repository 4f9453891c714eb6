package example;

import example.mapper.Products;
import example.mapper.Purchases;
import example.model.Product;
import example.model.Purchase;
import java.math.BigDecimal;
import java.util.List;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.http.HttpStatus;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
class StoreApi {
  private final Products products;
  private final Purchases purchases;
  private final StringRedisTemplate redis;

  StoreApi(Products products, Purchases purchases, StringRedisTemplate redis) {
    this.products = products;
    this.purchases = purchases;
    this.redis = redis;
  }

  @PostMapping("/products")
  @CacheEvict(cacheNames = "products", key = "#product.code")
  void add(@RequestBody Product product) {
    products.add(product);
  }

  @GetMapping("/products/{code}")
  @Cacheable("products")
  Product product(@PathVariable String code) {
    return products.find(code);
  }

  /** Leaves the cache alone, so the old price is shown until the entry is evicted. */
  @PutMapping("/products/{code}/price")
  void reprice(@PathVariable String code, @RequestBody BigDecimal price) {
    products.reprice(code, price);
  }

  @DeleteMapping("/cache")
  @CacheEvict(cacheNames = "products", allEntries = true)
  void evict() {}

  @PostMapping("/purchases")
  @Transactional
  String buy(@RequestBody Purchase purchase) {
    purchases.add(purchase);
    return "purchase " + purchase.id + ", visit " + redis.opsForValue().increment("visits:" + purchase.customer);
  }

  @GetMapping("/purchases")
  List<Purchase> search(@RequestParam(required = false) String customer, @RequestParam(required = false) List<Purchase.State> states) {
    return purchases.search(customer, states);
  }

  @GetMapping("/sales")
  String sales() {
    return purchases.sales().toString();
  }

  @ExceptionHandler(DataIntegrityViolationException.class)
  @ResponseStatus(HttpStatus.CONFLICT)
  void refuse() {}
}
