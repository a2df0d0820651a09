package org.shardspark.internal.storage;

import java.net.URI;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.failure.BadInputException;

/** Turns what a user has typed, a path or a URI, into a path of Hadoop's. */
final class Locations {
  private static final Pattern URI_START = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]*:/");
  private static final Pattern LOCAL_URI = Pattern.compile("file:(?://)?(/(?!/).*)");

  /** A user and a password before the host, as opposed to a host and its port. */
  private static final Pattern PASSWORD = Pattern.compile("[^/]*://[^/:@\\[]*:(?!\\d+/)[^@]*@");

  private Locations() {}

  static Path parse(String location, Configuration hadoop) {
    if (PASSWORD.matcher(location).lookingAt()) {
      throw new BadInputException(
          "A URI holds a password, which logs and messages would repeat. Give credentials in Hadoop's configuration instead.");
    }
    if (!URI_START.matcher(location).lookingAt()) {
      // Three arguments, so that a colon in a name is not taken for the end of a scheme.
      return new Path(
          null, null, isLocal(null, hadoop) ? LocalDisk.withoutParentSteps(location) : location);
    }
    if (location.startsWith("file:") && location.contains("%") && !location.contains(" ")) {
      return localPath(URI.create(location).getPath());
    }
    Matcher local = LOCAL_URI.matcher(location);
    return local.matches() ? localPath(local.group(1)) : new Path(location);
  }

  static Path of(URI location) {
    boolean local = "file".equals(location.getScheme()) && location.getAuthority() == null;
    return local ? localPath(location.getPath()) : new Path(location);
  }

  private static Path localPath(String absolute) {
    return new Path("file", null, LocalDisk.withoutParentSteps(absolute));
  }

  static boolean isLocal(@Nullable String scheme, Configuration hadoop) {
    return "file".equals(scheme == null ? FileSystem.getDefaultUri(hadoop).getScheme() : scheme);
  }
}
