<?xml version="1.0" encoding="UTF-8"?>
<beans xmlns="http://www.springframework.org/schema/beans"
       xmlns:dubbo="http://dubbo.apache.org/schema/dubbo"
       xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
       xsi:schemaLocation="http://www.springframework.org/schema/beans http://www.springframework.org/schema/beans/spring-beans.xsd
                           http://dubbo.apache.org/schema/dubbo http://dubbo.apache.org/schema/dubbo/dubbo.xsd">
  <bean id="warehouse" class="example.provider.Warehouse"/>
  <dubbo:service interface="example.api.Stock" ref="warehouse" version="2"/>
  <dubbo:reference id="stock" interface="example.api.Stock" version="2">
    <dubbo:method name="find" retries="0"/>
    <dubbo:parameter key="aisle" value="7"/>
  </dubbo:reference>
</beans>
