package org.shardspark.internal.openvm.compressed;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.openvm.format.KeyJson;
import org.shardspark.internal.openvm.format.MachineJson;
import org.shardspark.internal.openvm.machine.VerifyingKey;

/**
 * The machine of the third layer of a tree and of all above it, which OpenVM calls
 * internal-recursive. It is the same for all programs, and is read from the jar when first needed.
 */
public final class RootMachine {
  /** Of its file. */
  public static final String DIGEST =
      "e0b94f7c5e69e404fd94e6d2f3443498381959bd535e92d89c60248143a79380";

  private static final class Parsed {
    static final MachineJson MACHINE =
        read("internal-recursive.json.gz", input -> MachineJson.read(input, DIGEST));

    /** With the cached columns of a node whose children are of this machine too. */
    static final VerifyingKey KEY =
        read("internal-recursive.key", input -> KeyJson.decode(input.readAllBytes()));

    private Parsed() {}
  }

  private RootMachine() {}

  public static MachineJson file() {
    return Parsed.MACHINE;
  }

  public static VerifyingKey key() {
    return Parsed.KEY;
  }

  static KeyCommit ownCommit() {
    return KeyCommit.of(key(), key().preHash());
  }

  private static <T> T read(String resource, FolderReader.Parser<T> parser) {
    try (InputStream input = RootMachine.class.getResourceAsStream(resource)) {
      return parser.parse(Objects.requireNonNull(input, resource));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
