package org.shardspark.internal.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Collectors;

/** The files of {@code conf/} that are copied into the jar. */
final class BuiltInConf {
  private BuiltInConf() {}

  static URL url(String name) {
    return Objects.requireNonNull(BuiltInConf.class.getResource("conf/" + name), name);
  }

  static Map<String, String> properties(String name) {
    try (InputStream in = url(name).openStream()) {
      return parse(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Spark's format of properties files. */
  static Map<String, String> parse(InputStream in) throws IOException {
    Properties properties = new Properties();
    properties.load(new InputStreamReader(in, StandardCharsets.UTF_8));
    return properties.stringPropertyNames().stream()
        .collect(Collectors.toMap(key -> key, key -> properties.getProperty(key).strip()));
  }
}
