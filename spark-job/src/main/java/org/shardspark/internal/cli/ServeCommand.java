package org.shardspark.internal.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.network.util.JavaUtils;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.bridge.BridgeFinder;
import org.shardspark.internal.conf.SparkSettings;
import org.shardspark.internal.driver.SparkScheduler;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.program.Guest;
import org.shardspark.internal.service.Policy;
import org.shardspark.internal.service.Service;
import org.shardspark.internal.service.proving.Cluster;
import org.shardspark.internal.service.proving.ScheduledCluster;
import org.shardspark.internal.service.queue.RequestQueue;
import org.shardspark.internal.service.state.DriverLock;
import org.shardspark.internal.service.state.StateFolder;
import org.shardspark.internal.settings.Settings;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "serve",
    description = "Answer SP1's SDK as its hosted prover would, until it is stopped.")
final class ServeCommand implements Runnable {
  /** A request whose run has failed is resumed after 2, 8 and 32 s. */
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(2);

  @Option(
      names = "--state",
      required = true,
      paramLabel = "DIR",
      description =
          "A new or empty folder or URI for the queue and the proofs, or that of an earlier service.")
  private String state;

  @Mixin private ListenOptions listen;

  @Option(
      names = "--max-running",
      paramLabel = "N",
      description = "How many requests run at once, beside one small one. The default is 8.")
  private int maxRunning = 8;

  @Option(
      names = "--max-queue",
      paramLabel = "N",
      description = "How many requests may be open. The default is 10000.")
  private int maxQueue = 10_000;

  @Option(
      names = "--max-input",
      paramLabel = "SIZE",
      description = "The largest input, unpacked. The default is 1g.")
  private String maxInput = "1g";

  @Option(
      names = "--max-cycles",
      paramLabel = "N",
      description =
          "The limit for a request that has no lower one. The default is "
              + Guest.DEFAULT_MAX_CYCLES
              + ".")
  private long maxCycles = Guest.DEFAULT_MAX_CYCLES;

  @Option(
      names = "--keep",
      paramLabel = "TIME",
      description =
          "How long ended requests and their proofs stay, such as 12h or 30d. By default they are never removed.")
  private @Nullable String keep;

  @Option(
      names = "--circuits",
      paramLabel = "DIR",
      description =
          "SP1's circuit files for Groth16 and Plonk, in a folder that the executors have.")
  private @Nullable Path circuits;

  @Mixin private ClusterOptions cluster;
  @Mixin private ConfOptions conf;
  @Spec private CommandSpec spec;

  @Override
  public void run() {
    Policy policy = policy();
    SparkConf properties = cluster.completeForProgram(conf.spark());
    // On a cluster, Spark's own pages are open to whoever reaches the driver's machine.
    properties.setIfMissing("spark.ui.killEnabled", "false");
    if (SparkSettings.of(properties).bridge() == null) {
      properties.set(Settings.BRIDGE, BridgeFinder.ofThisProcess().find("sp1"));
    }
    Consumer<String> log = spec.commandLine().getErr()::println;
    StateFolder folder = new StateFolder(conf.folder(state));
    try (DriverLock lock = folder.lock(log);
        JavaSparkContext spark = ClusterOptions.start(properties);
        Service service = new Service(folder, lock, clusterOf(spark, properties), policy, log)) {
      spec.commandLine()
          .getOut()
          .printf(
              "Serving SP1's SDK at %s%nThe status page is %s%n", service.url(), service.pageUrl());
      if (!policy.address().host().isLoopbackAddress() && policy.address().tls() == null) {
        log.accept(
            "Inputs and proofs cross the network unencrypted, since there is no --tls-cert.");
      }
      service.await();
    }
  }

  private Cluster clusterOf(JavaSparkContext spark, SparkConf properties) {
    Settings settings = SparkSettings.of(properties);
    SparkScheduler scheduler = new SparkScheduler(spark);
    // A bridge that is missing stops the service now, and does not fail each request.
    String unused = scheduler.ship(Objects.requireNonNull(settings.bridge()));
    return new ScheduledCluster(
        scheduler,
        settings,
        Optional.ofNullable(circuits).map(folder -> folder.toAbsolutePath().toString()),
        () -> !spark.sc().isStopped());
  }

  private Policy policy() {
    if (maxRunning < 1 || maxQueue < 1 || maxCycles < 1) {
      throw new BadInputException("--max-running, --max-queue and --max-cycles are 1 or more.");
    }
    return new Policy(
        listen.address(conf),
        listen.signers(conf),
        new RequestQueue.Rules(maxRunning, maxQueue, FIRST_PAUSE),
        quantity(
            maxInput,
            "\\d{1,9}[kmg]?b?",
            JavaUtils::byteStringAsBytes,
            "--max-input is a size such as 512m or 2g."),
        maxCycles,
        keep == null
            ? null
            : Duration.ofSeconds(
                quantity(
                    keep,
                    "\\d{1,6}(s|m|min|h|d)",
                    JavaUtils::timeStringAsSec,
                    "--keep is a time with its unit, such as 90m, 12h or 30d. Leave it out to keep proofs for good.")));
  }

  private static long quantity(
      String typed, String form, ToLongFunction<String> parser, String advice) {
    String text = typed.replace(" ", "").toLowerCase(Locale.ROOT);
    if (!text.matches(form) || parser.applyAsLong(text) == 0) {
      throw new BadInputException(advice);
    }
    return parser.applyAsLong(text);
  }
}
