package org.shardspark.internal.sp1.compressed;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.sp1.chain.GlobalSum;
import org.shardspark.internal.sp1.format.KeyCodec;
import org.shardspark.internal.sp1.format.MachineJson;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.sp1.machine.VerifyingKey;

/** The machines of SP1's recursion. Each is read from the jar when it is first needed. */
public final class RecursionMachines {
  private static final Map<String, Machine> PARSED = new ConcurrentHashMap<>();

  private RecursionMachines() {}

  /** That of every node of the tree. */
  public static Machine compress() {
    return named("compress");
  }

  public static Machine shrink() {
    return named("shrink");
  }

  public static Machine wrap() {
    return named("wrap");
  }

  /** A recursion program has no program counter and no global lookups. */
  public static VerifyingKey keyOf(Digest commitment) {
    return new VerifyingKey(
        Collections.nCopies(KeyCodec.PC_LIMBS, 0), GlobalSum.origin(), commitment, 0);
  }

  private static Machine named(String name) {
    return PARSED.computeIfAbsent(name + ".json.gz", RecursionMachines::read);
  }

  private static Machine read(String resource) {
    try (InputStream input = RecursionMachines.class.getResourceAsStream(resource)) {
      return MachineJson.read(Objects.requireNonNull(input, resource));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
