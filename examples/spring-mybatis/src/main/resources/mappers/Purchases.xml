<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE mapper PUBLIC "-//mybatis.org//DTD Mapper 3.0//EN" "https://mybatis.org/dtd/mybatis-3-mapper.dtd">
<mapper namespace="example.mapper.Purchases">
  <resultMap id="purchase" type="Purchase" autoMapping="true">
    <id property="id" column="id"/>
    <collection property="lines" ofType="example.model.Purchase$Line" autoMapping="true"/>
  </resultMap>

  <insert id="insert" useGeneratedKeys="true" keyProperty="id" keyColumn="id">
    insert into purchase (customer, state, placed_on) values (#{customer}, #{state}, #{placedOn})
  </insert>

  <insert id="insertLines">
    insert into line values
    <foreach collection="lines" item="line" separator=",">(#{id}, #{line.product}, #{line.quantity})</foreach>
  </insert>

  <select id="search" resultMap="purchase">
    select * from purchase left join line on line.purchase = purchase.id
    <where>
      <if test="customer != null and customer.trim().length() > 0">customer = #{customer}</if>
      <if test="states != null and !states.isEmpty()">
        and state in <foreach collection="states" item="state" open="(" separator="," close=")">#{state}</foreach>
      </if>
    </where>
    order by id, product
  </select>

  <select id="sales" resultType="sales">
    select product, sum(quantity) as sold from line group by product order by product
  </select>
</mapper>
