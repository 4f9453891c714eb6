package example;

import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.crypto.factory.PasswordEncoderFactories;
import org.springframework.security.provisioning.InMemoryUserDetailsManager;
import org.springframework.security.web.SecurityFilterChain;

@SpringBootApplication
@EnableMethodSecurity
public class Library {
  public static void main(String[] args) {
    SpringApplication.run(Library.class, args);
  }

  @Bean
  SecurityFilterChain access(HttpSecurity http) throws Exception {
    return http
        .authorizeHttpRequests(requests -> requests
            .requestMatchers("/actuator/health", "/error").permitAll()
            .requestMatchers("/actuator/**").hasRole("KEEPER")
            .anyRequest().authenticated())
        .httpBasic(Customizer.withDefaults())
        .formLogin(Customizer.withDefaults())
        .build();
  }

  @Bean
  UserDetailsService users(@Value("${library.password}") String password) {
    String hash = PasswordEncoderFactories.createDelegatingPasswordEncoder().encode(password);
    return new InMemoryUserDetailsManager(
        User.withUsername("reader").password(hash).roles("READER").build(),
        User.withUsername("keeper").password(hash).roles("KEEPER").build());
  }
}
