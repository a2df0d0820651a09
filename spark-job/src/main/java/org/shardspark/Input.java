package org.shardspark;

import java.util.function.BiFunction;
import org.apache.hadoop.conf.Configuration;
import org.shardspark.internal.bridge.GuestFile;
import org.shardspark.internal.program.Guest;
import org.shardspark.internal.storage.HadoopFolder;

/**
 * Bytes for a {@link Program}, in memory or in a file. Only the driver needs to reach them.
 * Messages call those in memory by their place, such as {@code stdin[0]}.
 */
public final class Input {
  private final BiFunction<String, Configuration, Guest.File> reader;

  private Input(BiFunction<String, Configuration, Guest.File> reader) {
    this.reader = reader;
  }

  /** It keeps a copy of them. */
  public static Input of(byte[] bytes) {
    byte[] copy = bytes.clone();
    return new Input((place, hadoop) -> Guest.File.of(place, copy));
  }

  /** A file, which is read when the program is run and must not change meanwhile. */
  public static Input at(String location) {
    return new Input((place, hadoop) -> Guest.File.of(HadoopFolder.at(location, hadoop)));
  }

  /** The same for a file whose name would tell a reader nothing. Messages call it by its place. */
  public static Input atTemporary(String location) {
    return new Input(
        (place, hadoop) -> {
          HadoopFolder file = HadoopFolder.at(location, hadoop);
          return Guest.File.of(new GuestFile(file.parent(), file.name(), place));
        });
  }

  Guest.File read(String place, Configuration hadoop) {
    return reader.apply(place, hadoop);
  }
}
