package org.shardspark;

import static org.shardspark.internal.api.PublicFailures.translating;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.conf.SparkSettings;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.platform.Jdks;
import org.shardspark.internal.program.Guest;
import org.shardspark.internal.request.Watcher;
import org.shardspark.internal.settings.Settings;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A program for SP1 or OpenVM, with its input. It is immutable, and is read and checked only when
 * it is executed or proved. Messages name the command line's options, which its methods mirror.
 *
 * <pre>{@code
 * Program program = Program.at("guest.elf").withStdin(Input.at("block.bin"), Input.of(bytes));
 * long cycles = shardspark.execute(program).cycles();
 * Proofs proofs = shardspark.prove(program, "hdfs:///proofs", Mode.COMPRESSED);
 * }</pre>
 */
public final class Program {
  private static final Logger LOG = LoggerFactory.getLogger(Shardspark.class);

  private final Input elf;
  private @Nullable Input config;
  private List<Input> stdin = List.of();
  private @Nullable String stdinFormat;
  private @Nullable Input input;
  private List<Input> proofs = List.of();
  private long maxCycles = Guest.DEFAULT_MAX_CYCLES;

  private Program(Input elf) {
    this.elf = elf;
  }

  /**
   * An ELF file of 64 bits is for SP1, and one of 32 bits for OpenVM. So is a {@code .vmexe}, which
   * is known by its name, or by having {@link #withConfig}.
   */
  public static Program of(Input elf) {
    return new Program(elf);
  }

  /** The same for the ELF file at this location. */
  public static Program at(String elf) {
    return of(Input.at(elf));
  }

  /** A copy with an OpenVM program's {@code openvm.toml}, which names its extensions. */
  public Program withConfig(Input toml) {
    Program copy = copy();
    copy.config = toml;
    return copy;
  }

  /** A copy with more input buffers, in the order in which the program reads them. */
  public Program withStdin(Input... buffers) {
    return withStdin(List.of(buffers));
  }

  /** The same for a list. */
  public Program withStdin(List<Input> buffers) {
    Program copy = copy();
    copy.stdin = Stream.concat(stdin.stream(), buffers.stream()).toList();
    return copy;
  }

  /**
   * A copy that says what its stdin holds.
   *
   * @param format {@code "sp1"} for one serialized {@code SP1Stdin}, {@code "openvm"} for what
   *     {@link #withInput} takes, or {@code "bytes"} for buffers even if they look like those
   */
  public Program withStdinFormat(String format) {
    Program copy = copy();
    copy.stdinFormat = format;
    return copy;
  }

  /**
   * A copy with all of an OpenVM program's input as {@code cargo openvm} takes it, in place of
   * stdin. It is a JSON file that lists inputs, or the hexadecimal text of one.
   */
  public Program withInput(Input text) {
    Program copy = copy();
    copy.input = text;
    return copy;
  }

  /** A copy with more compressed proofs, in the order in which an SP1 program verifies them. */
  public Program withProofs(Input... compressed) {
    return withProofs(List.of(compressed));
  }

  /** The same for a list. */
  public Program withProofs(List<Input> compressed) {
    Program copy = copy();
    copy.proofs = Stream.concat(proofs.stream(), compressed.stream()).toList();
    return copy;
  }

  /** A copy that fails, as bad input, if it runs for longer. */
  public Program withMaxCycles(long cycles) {
    Program copy = copy();
    copy.maxCycles = cycles;
    return copy;
  }

  /**
   * As {@link Shardspark#execute}, with no Spark at all.
   *
   * @param properties the settings, and under {@code spark.hadoop.} those of storage
   */
  public Execution execute(SparkConf properties) {
    return translating(() -> execute(properties, LOG::info));
  }

  /** As {@link #execute(SparkConf)}, in the background. */
  public Job<Execution> startExecuting(SparkConf properties) {
    return new Job<>(null, 0, watcher -> execute(properties, watcher));
  }

  Guest read(Configuration hadoop) {
    if (input != null && (!stdin.isEmpty() || stdinFormat != null)) {
      throw new BadInputException("The input has all buffers. Leave out stdin and its format.");
    }
    return new Guest(
        elf.read("elf", hadoop),
        config == null ? null : config.read("config", hadoop).asConfig(),
        input == null ? read(stdin, "stdin", hadoop) : List.of(input.read("input", hadoop)),
        input == null ? stdinFormat : Guest.OPENVM_FORMAT,
        read(proofs, "proofs", hadoop),
        maxCycles);
  }

  private Execution execute(SparkConf properties, Watcher watcher) {
    Jdks.requireSupported();
    Settings settings = SparkSettings.of(properties);
    return Execution.of(
        read(SparkHadoopUtil.get().newConfiguration(properties)), settings, watcher);
  }

  private static List<Guest.File> read(List<Input> inputs, String list, Configuration hadoop) {
    return IntStream.range(0, inputs.size())
        .mapToObj(index -> inputs.get(index).read(list + "[" + index + "]", hadoop))
        .toList();
  }

  private Program copy() {
    Program copy = new Program(elf);
    copy.config = config;
    copy.stdin = stdin;
    copy.stdinFormat = stdinFormat;
    copy.input = input;
    copy.proofs = proofs;
    copy.maxCycles = maxCycles;
    return copy;
  }
}
