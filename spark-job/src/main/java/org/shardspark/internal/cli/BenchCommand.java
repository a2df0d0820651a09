package org.shardspark.internal.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.bench.Benchmark;
import org.shardspark.internal.bench.CurveBenchmark;
import org.shardspark.internal.bench.CurveCase;
import org.shardspark.internal.bench.KernelProfile;
import org.shardspark.internal.bench.PeerReports;
import org.shardspark.internal.bench.Row;
import org.shardspark.internal.bench.StagePlot;
import org.shardspark.internal.conf.SparkSettings;
import org.shardspark.internal.device.Backends;
import org.shardspark.internal.device.DeviceChoice;
import org.shardspark.internal.executor.ExecutorState;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.gpu.GpuInfo;
import org.shardspark.internal.grumpkin.Engine;
import org.shardspark.internal.grumpkinjob.CurveDevice;
import org.shardspark.internal.settings.Settings;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "bench",
    description = "Time proofs and kernels on this machine, with no Spark.",
    subcommands = {BenchProgramCommand.class, BenchServeCommand.class})
final class BenchCommand implements Callable<Integer> {
  private static final Pattern SHARD = Pattern.compile("([^=]+)=(.+?)(?:#(\\d{1,9}))?");

  @Option(
      names = "--shard",
      paramLabel = "CASE=BATCH[#N]",
      description =
          "Time shard N, or 0, of a batch. With none, time the example, and on a GPU the DFT and the Merkle tree.")
  private List<String> shards = new ArrayList<>();

  @Option(names = "--commit", description = "With --shard, time the DFT and the Merkle tree too.")
  private boolean commit;

  @Option(names = "--check", description = "Time the check of each shard with a wrong cell too.")
  private boolean check;

  @Option(
      names = "--peer",
      paramLabel = "FILE",
      description = "A report of benchmarks/sp1-gpu or benchmarks/openvm-gpu to compare with.")
  private List<Path> peers = new ArrayList<>();

  @Option(
      names = "--runs",
      paramLabel = "N",
      description = "Timed runs of each case. The default is 7.")
  private int runs = 7;

  @Option(names = "--profile", description = "Wait after each kernel, and list the time of each.")
  private boolean profile;

  @Option(names = "--json", paramLabel = "FILE", description = "Write the rows as JSON.")
  private @Nullable Path json;

  @Option(names = "--plot", paramLabel = "FILE", description = "Write time by stage as SVG.")
  private @Nullable Path plot;

  @Mixin private CurveBenchOptions curve;
  @Mixin private DeviceOptions device;
  @Mixin private ConfOptions conf;
  @Spec private CommandSpec spec;

  private final KernelProfile kernels = new KernelProfile();
  private final List<Row> rows = new ArrayList<>();

  private record Case(String name, Batch batch, int shard) {}

  @Override
  public Integer call() throws IOException {
    if (runs < 1) {
      throw new BadInputException("--runs is " + runs + ". Give at least 1.");
    }
    Settings settings = SparkSettings.of(device.addTo(conf.spark()));
    DeviceChoice choice = ExecutorState.choose(settings, 0);
    boolean onGpu = choice.gpu().isPresent();
    List<CurveCase> curveCases = curve.cases(onGpu);
    boolean nothingNamed = shards.isEmpty() && curveCases.isEmpty();
    List<Case> cases =
        (nothingNamed ? List.of(example(onGpu)) : shards).stream().map(this::parse).toList();
    cases.forEach(each -> settings.requireFit(each.batch().keyedMachine()));
    Supplier<Backend> backends =
        () ->
            Backends.open(
                choice.gpu().map(GpuInfo::ordinal), settings.ofDevice(), profile ? kernels : null);
    Benchmark benchmark = new Benchmark(backends, PeerReports.read(peers), runs, kernels::clear);
    spec.commandLine().getErr().println(choice.sentence("This machine"));
    spec.commandLine().getOut().println(Row.HEADER);
    for (Case each : cases) {
      List<Row> proof = benchmark.shard(each.name(), each.batch(), each.shard());
      report(proof);
      if (check) {
        benchmark.check(proof.get(0), each.batch(), each.shard(), row -> report(List.of(row)));
      }
      if (settings.split() > 1) {
        String traffic =
            benchmark.split(
                each.name(),
                each.batch(),
                each.shard(),
                settings.split(),
                row -> report(List.of(row)));
        spec.commandLine().getOut().println(traffic);
      }
    }
    if (commit || (nothingNamed && onGpu)) {
      report(benchmark.commitment());
    }
    if (!curveCases.isEmpty()) {
      try (Backend backend = backends.get();
          Engine engine = CurveDevice.openEngine(backend, settings.ofDevice())) {
        CurveBenchmark curves = new CurveBenchmark(engine, onGpu, runs, kernels::clear);
        curveCases.forEach(each -> report(List.of(curves.measure(each))));
      }
    }
    if (json != null) {
      new ObjectMapper()
          .writerWithDefaultPrettyPrinter()
          .writeValue(json.toFile(), rows.stream().map(Row::json).toList());
    }
    if (plot != null) {
      Files.writeString(plot, StagePlot.of(rows));
    }
    return 0;
  }

  private static String example(boolean onGpu) {
    Path batch =
        Path.of(System.getenv().getOrDefault("SHARDSPARK_HOME", "."), "examples", "fibonacci");
    return (onGpu ? "shard-small=" : "cpu-example=") + batch;
  }

  private Case parse(String text) {
    Matcher parts = SHARD.matcher(text);
    if (!parts.matches()) {
      throw new BadInputException("--shard is '" + text + "'. Write it as shard-core=batch#2.");
    }
    Batch batch = Batch.open(conf.folder(parts.group(2)));
    int shard = Integer.parseInt(Objects.requireNonNullElse(parts.group(3), "0"));
    if (shard >= batch.shardCount()) {
      throw new BadInputException(
          "%s has no shard %d. Its last is %d."
              .formatted(parts.group(2), shard, batch.shardCount() - 1));
    }
    return new Case(parts.group(1), batch, shard);
  }

  private void report(List<Row> measured) {
    PrintWriter out = spec.commandLine().getOut();
    measured.forEach(row -> out.println(row.text()));
    out.print(kernels.drain(runs));
    out.flush();
    rows.addAll(measured);
  }
}
