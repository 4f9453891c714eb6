<configuration>
  <springProperty name="library" source="library.name"/>
  <springProperty name="file" source="library.log" defaultValue="library.log"/>

  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder><pattern>%level %logger{20}: %message%n</pattern></encoder>
  </appender>
  <appender name="file" class="ch.qos.logback.core.rolling.RollingFileAppender">
    <file>${file}</file>
    <rollingPolicy class="ch.qos.logback.core.rolling.TimeBasedRollingPolicy">
      <fileNamePattern>${file}.%d.gz</fileNamePattern>
      <maxHistory>7</maxHistory>
    </rollingPolicy>
    <encoder><pattern>%date [${library}] %level %message%n</pattern></encoder>
  </appender>

  <logger name="example"><appender-ref ref="file"/></logger>
  <root level="INFO"><appender-ref ref="console"/></root>
</configuration>
