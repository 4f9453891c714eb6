package example;

import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.AutoConfigureMockMvc;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.web.servlet.MockMvc;

@SpringBootTest
@AutoConfigureMockMvc
class AppTest {
  @Autowired MockMvc server;

  @ParameterizedTest
  @CsvSource({"9, 2700", "10, 2400"})
  void givesADiscountFromTen(int quantity, int cents) throws Exception {
    String order = "{\"lines\": [{\"product\": \"tea\", \"quantity\": " + quantity + ", \"cents\": 300}]}";
    server
        .perform(post("/quotes").contentType("application/json").content(order))
        .andExpect(content().string("{\"products\":[\"tea\"],\"cents\":" + cents + "}"));
  }

  @Test
  void hasTheBeanOfItsProfile() throws Exception {
    server.perform(get("/stock")).andExpect(content().string("{\"tea\":42}"));
  }
}
