package org.shardspark;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.shardspark.internal.executor.ExecutorState;
import org.shardspark.internal.program.DryRun;
import org.shardspark.internal.program.Guest;
import org.shardspark.internal.program.GuestLog;
import org.shardspark.internal.request.Watcher;
import org.shardspark.internal.settings.Settings;

/** What a {@link Program} did, when it was run to its end with no proof. It is immutable. */
public final class Execution {
  private static final String MARK = GuestLog.marked("");

  private final String system;
  private final DryRun run;
  private final List<String> lines;

  private Execution(String system, DryRun run, List<String> lines) {
    this.system = system;
    this.run = run;
    this.lines = lines;
  }

  static Execution of(Guest guest, Settings settings, Watcher watcher) {
    List<String> lines = new ArrayList<>();
    DryRun run =
        DryRun.of(guest, settings, ExecutorState.WARM, watcher.andThen(lines::add), watcher::ran);
    watcher.ran(run.halt().cycles());
    return new Execution(guest.system().label(), run, lines);
  }

  /** {@code "sp1"} or {@code "openvm"}. */
  public String system() {
    return system;
  }

  public long cycles() {
    return run.halt().cycles();
  }

  /**
   * Where those went, with the largest part first. A function's cycles exclude those of the
   * functions that it calls. They are exact for a run of up to 16,384 cycles, and otherwise sampled
   * to within about 1% of the run. Code without symbols is named by its address.
   */
  public Map<String, Long> cyclesByFunction() {
    Map<String, Long> ranked = new LinkedHashMap<>();
    run.profile().entrySet().stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .forEach(part -> ranked.put(part.getKey(), part.getValue()));
    return Collections.unmodifiableMap(ranked);
  }

  /** The bytes that it committed to. There are none if it did not commit to what it wrote. */
  public Optional<byte[]> output() {
    return run.output().map(HexFormat.of()::parseHex);
  }

  /** As {@link Proofs#programKey}. */
  public String programKey() {
    return run.programKey();
  }

  /** How many shards its proof will have. */
  public int shardCount() {
    return run.halt().shards();
  }

  /** The same by their kind, such as {@code core} or a precompile's name. */
  public Map<String, Integer> shardsByKind() {
    Map<String, Integer> kinds = new LinkedHashMap<>();
    run.halt().kinds().forEach(kind -> kinds.put(kind.name(), kind.shards()));
    return Collections.unmodifiableMap(kinds);
  }

  /** The size of those shards' traces, which decides how long proving takes. */
  public long cells() {
    return run.halt().cells();
  }

  /** How often it made each system call. */
  public Map<String, Long> calls() {
    return Collections.unmodifiableMap(run.halt().calls());
  }

  /** Of the run alone, without loading the program and deriving its key. */
  public Duration time() {
    return run.time();
  }

  /** The first MiB of what it printed. */
  public String printed() {
    return lines.stream()
        .filter(line -> line.startsWith(MARK))
        .map(line -> line.substring(MARK.length()) + "\n")
        .collect(Collectors.joining());
  }

  @Override
  public String toString() {
    return "Execution of %s in %d cycles".formatted(programKey(), cycles());
  }
}
