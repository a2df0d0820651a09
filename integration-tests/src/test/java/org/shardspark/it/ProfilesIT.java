package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.resource.ResourceProfile;
import org.apache.spark.resource.ResourceProfile$;
import org.apache.spark.util.Utils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.conf.SparkSettings;
import scala.jdk.javaapi.CollectionConverters;

/** The files of {@code conf/}. Spark ignores a property that it does not know. */
class ProfilesIT {
  private static final Path CONF = Commands.ROOT.resolve("conf");

  /** Families of properties that Spark parses by their prefix, and the job's own. */
  private static final Pattern NOT_DECLARED =
      Pattern.compile(
          "spark\\.((executor|task|worker)\\.resource\\.gpu\\.(amount|vendor|discoveryScript)"
              + "|(executorEnv|shardspark)\\..+)");

  private static final List<String> DECLARING_CLASSES =
      List.of(
          "internal.config.package$",
          "internal.config.Kryo$",
          "internal.config.UI$",
          "deploy.yarn.config.package$",
          "deploy.k8s.Config$");

  @AfterEach
  void forgetTheProfile() {
    ResourceProfile$.MODULE$.clearDefaultProfile();
  }

  @ParameterizedTest
  @ValueSource(strings = {"standalone.conf", "yarn.conf", "kubernetes.conf"})
  void sparkGivesEachCardAsManyTasksAsTheJobAdmits(String profile) {
    SparkConf conf = new SparkConf(false);
    properties(CONF.resolve(profile)).forEach(conf::set);

    ResourceProfile request = ResourceProfile$.MODULE$.reInitDefaultProfile(conf);

    int tasks = SparkSettings.of(conf).ofDevice().tasksPerGpu();
    assertThat(request.executorResources().apply("gpu").amount()).isOne();
    assertThat(request.getNumSlotsPerAddress("gpu", conf)).isEqualTo(tasks);
    assertThat(request.maxTasksPerExecutor(conf)).isEqualTo(tasks);
  }

  @Test
  @EnabledIfSystemProperty(named = SparkHome.PROPERTY, matches = ".+")
  void eachSparkDeclaresEveryProperty() throws IOException, ReflectiveOperationException {
    List<String> keys =
        filesIn(CONF).stream()
            .filter(file -> file.toString().endsWith(".conf") && !file.endsWith("jdks.conf"))
            .flatMap(file -> properties(file).keySet().stream())
            .filter(NOT_DECLARED.asMatchPredicate().negate())
            .toList();
    assertThat(keys).isNotEmpty();

    for (SparkHome home : SparkHome.all()) {
      try (URLClassLoader spark = load(home)) {
        for (String name : DECLARING_CLASSES) {
          Class.forName("org.apache.spark." + name, true, spark);
        }
        Method find =
            spark
                .loadClass("org.apache.spark.internal.config.ConfigEntry")
                .getMethod("findEntry", String.class);
        for (String key : keys) {
          assertThat(find.invoke(null, key)).as("%s in %s", key, home).isNotNull();
        }
      }
    }
  }

  private static URLClassLoader load(SparkHome home) throws IOException {
    List<URL> jars = new ArrayList<>();
    for (Path jar : filesIn(home.folder().resolve("jars"))) {
      jars.add(jar.toUri().toURL());
    }
    return new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }

  private static Map<String, String> properties(Path file) {
    return CollectionConverters.asJava(Utils.getPropertiesFromFile(file.toString()));
  }

  private static List<Path> filesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }
}
