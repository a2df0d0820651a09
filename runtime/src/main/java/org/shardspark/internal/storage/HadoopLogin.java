package org.shardspark.internal.storage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.apache.hadoop.security.UserGroupInformation;

/** Hadoop and Spark want a user's name, and a container's user may have only a number. */
public final class HadoopLogin {
  private static final String USER_NAME = "HADOOP_USER_NAME";

  private HadoopLogin() {}

  /** Changes nothing where Hadoop can log in by itself, or where Kerberos names the user. */
  public static synchronized void ensure() {
    try {
      UserGroupInformation unused = UserGroupInformation.getCurrentUser();
    } catch (IOException nameless) {
      if (UserGroupInformation.isSecurityEnabled()) {
        throw new UncheckedIOException("Hadoop cannot log in: " + nameless.getMessage(), nameless);
      }
      UserGroupInformation.setLoginUser(UserGroupInformation.createRemoteUser(name()));
    }
  }

  private static String name() {
    String given = System.getenv().getOrDefault(USER_NAME, System.getProperty(USER_NAME));
    try {
      return Objects.requireNonNullElse(given, Files.getOwner(Path.of("/proc/self")).getName());
    } catch (IOException e) {
      return Objects.requireNonNullElse(given, "nobody");
    }
  }
}
