package example;

import java.security.Principal;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.data.domain.Sort;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;

@Controller
class Pages {
  private final Books books;
  private final String name;

  Pages(Books books, @Value("${library.name}") String name) {
    this.books = books;
    this.name = name;
  }

  @GetMapping("/")
  String shelf(Model model, Principal user) {
    LoggerFactory.getLogger(Pages.class).info("{} looks at the shelf", user.getName());
    model.addAttribute("name", name).addAttribute("books", books.findAll(Sort.by("title")));
    return "shelf";
  }
}
