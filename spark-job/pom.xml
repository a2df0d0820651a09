<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.shardspark</groupId>
    <artifactId>shardspark-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>spark-job</artifactId>
  <description>The Spark job, its storage, the command line and the public API</description>

  <dependencies>
    <dependency>
      <groupId>org.shardspark</groupId>
      <artifactId>prover-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.shardspark</groupId>
      <artifactId>gpu-kernels</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-core_2.13</artifactId>
      <version>${spark.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>../conf</directory>
        <targetPath>org/shardspark/internal/cli/conf</targetPath>
        <includes>
          <include>defaults.conf</include>
          <include>local.conf</include>
          <include>log4j2.properties</include>
        </includes>
      </resource>
    </resources>
    <plugins>
      <!-- target/shardspark.jar: the job with everything that Spark does not ship. -->
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.0</version>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <outputFile>${project.build.directory}/shardspark.jar</outputFile>
              <artifactSet>
                <includes>
                  <include>org.shardspark:*</include>
                  <include>org.jcuda:*</include>
                  <include>info.picocli:picocli</include>
                </includes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>org.jcuda:jcuda-natives</artifact>
                  <includes>
                    <include>lib/libJCudaDriver-*</include>
                  </includes>
                </filter>
                <!-- gpu-kernels has a class of this name. -->
                <filter>
                  <artifact>org.jcuda:jcuda</artifact>
                  <excludes>
                    <exclude>jcuda/LibUtilsCuda.class</exclude>
                  </excludes>
                </filter>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/maven/**</exclude>
                    <exclude>**/module-info.class</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>org.shardspark.internal.cli.Main</mainClass>
                  <manifestEntries>
                    <Implementation-Version>${project.version}</Implementation-Version>
                  </manifestEntries>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- target/spark: a SPARK_HOME for machines that have none. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <outputDirectory>${project.build.directory}/spark/jars</outputDirectory>
              <includeScope>compile</includeScope>
              <excludeGroupIds>org.shardspark,org.jcuda,info.picocli</excludeGroupIds>
              <silent>true</silent>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
