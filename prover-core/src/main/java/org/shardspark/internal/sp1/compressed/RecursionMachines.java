package org.shardspark.internal.sp1.compressed;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.shardspark.internal.sp1.format.MachineJson;
import org.shardspark.internal.sp1.machine.Machine;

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
