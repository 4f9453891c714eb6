<!-- Names the builder's jars for install.sh. builder.sha256 pins their bytes. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>rules_aot</groupId>
  <artifactId>graalvm-builder</artifactId>
  <version>0</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>org.graalvm.nativeimage</groupId>
      <artifactId>svm</artifactId>
      <version>${graalvm.version}</version>
    </dependency>
  </dependencies>
</project>
