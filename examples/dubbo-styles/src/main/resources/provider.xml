<?xml version="1.0" encoding="UTF-8"?>
<beans xmlns="http://www.springframework.org/schema/beans"
       xmlns:dubbo="http://dubbo.apache.org/schema/dubbo"
       xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
       xsi:schemaLocation="http://www.springframework.org/schema/beans http://www.springframework.org/schema/beans/spring-beans.xsd
                           http://dubbo.apache.org/schema/dubbo http://dubbo.apache.org/schema/dubbo/dubbo.xsd">
  <dubbo:application name="xml-provider"/>
  <dubbo:registry address="N/A"/>
  <dubbo:protocol name="dubbo" port="${port}"/>
  <dubbo:service interface="example.xml.Ledger" ref="books"/>
  <bean id="books" class="example.xml.Books">
    <property name="amounts">
      <map><entry key="tea" value="3.10"/></map>
    </property>
  </bean>
</beans>
