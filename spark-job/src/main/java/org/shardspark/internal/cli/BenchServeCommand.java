package org.shardspark.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.shardspark.internal.backend.DaemonThreads;
import org.shardspark.internal.bridge.Bridge;
import org.shardspark.internal.bridge.BridgeKey;
import org.shardspark.internal.bridge.ProgramFiles;
import org.shardspark.internal.conf.SparkSettings;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.folder.Setup;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.program.Guest;
import org.shardspark.internal.report.JsonReport;
import org.shardspark.internal.report.Waits;
import org.shardspark.internal.request.Goal;
import org.shardspark.internal.service.client.SdkClient;
import org.shardspark.internal.service.client.Wallet;
import org.shardspark.internal.service.sdk.CoreProofCheck;
import org.shardspark.internal.service.sdk.SdkKey;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.system.KeyedMachine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "serve",
    description = "Send a service many requests as SP1's SDK would, and time each.")
final class BenchServeCommand implements Runnable {
  @Parameters(
      paramLabel = "URL",
      description = "A service without TLS or --signers, such as http://127.0.0.1:7340.")
  private URI url;

  @Option(
      names = "--plan",
      required = true,
      paramLabel = "FILE",
      description =
          "A request on each line: its mode, its ELF and its input's file, with tabs between.")
  private String plan;

  @Option(
      names = "--clients",
      paramLabel = "N",
      description = "How many ask at once. The default is 8.")
  private int clients = 8;

  @Option(
      names = "--in-flight",
      paramLabel = "N",
      description = "How many requests each client keeps open. The default is 1.")
  private int inFlight = 1;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "DIR",
      description =
          "A new or empty folder. It gets the proof of line N as N.bin. Core proofs are verified at the end.")
  private String out;

  @Mixin private ConfOptions conf;
  @Spec private CommandSpec spec;

  private final Map<String, Program> programs = new HashMap<>();

  private record Program(SdkKey key, Setup setup) {}

  private record Planned(int line, Goal.Mode mode, String elf, String input) {}

  /** {@code seconds} run from the client's first call until it has the proof. */
  private record Timed(int line, String outcome, long startMillis, double seconds) {}

  @Override
  public void run() {
    HadoopFolder proofs = conf.folder(out);
    if (clients < 1 || inFlight < 1 || url.getPort() < 0 || !proofs.list().isEmpty()) {
      throw new BadInputException(
          "Give a URL with its port, 1 or more --clients and --in-flight, and a new or empty --out.");
    }
    List<String> lines = new String(read(plan), UTF_8).lines().toList();
    Queue<Planned> requests = new ConcurrentLinkedQueue<>();
    for (int i = 0; i < lines.size(); i++) {
      requests.add(parse(i + 1, lines.get(i)));
    }
    List<Planned> all = List.copyOf(requests);
    all.forEach(request -> programs.computeIfAbsent(request.elf(), this::setUp));
    ExecutorService threads = Executors.newCachedThreadPool(new DaemonThreads("shardspark-client"));
    try {
      IntStream.range(0, clients)
          .mapToObj(client -> new Wallet())
          .flatMap(wallet -> Collections.nCopies(inFlight, wallet).stream())
          .map(wallet -> threads.submit(() -> ask(wallet, requests, proofs)))
          .toList()
          .forEach(Waits::result);
    } finally {
      threads.shutdownNow();
    }
    all.parallelStream()
        .filter(request -> request.mode() == Goal.Mode.CORE)
        .forEach(request -> verify(request, proofs));
  }

  /** {@code verify} and SP1's bridge take the files of the other modes, but not these. */
  private void verify(Planned request, HadoopFolder proofs) {
    KeyedMachine machine = programOf(request).setup().keyedMachine();
    proofs
        .read(request.line() + ".bin", Integer.MAX_VALUE)
        .ifPresent(file -> CoreProofCheck.verify(file, machine));
  }

  private Program programOf(Planned request) {
    return Objects.requireNonNull(programs.get(request.elf()));
  }

  private void ask(Wallet wallet, Queue<Planned> requests, HadoopFolder proofs) {
    try (SdkClient client = new SdkClient(url, wallet)) {
      for (Planned next = requests.poll(); next != null; next = requests.poll()) {
        spec.commandLine()
            .getOut()
            .println(JsonReport.of("shardspark-served", time(client, next, proofs)));
      }
    }
  }

  private Timed time(SdkClient client, Planned request, HadoopFolder proofs) {
    SdkKey key = programOf(request).key();
    byte[] elf = read(request.elf());
    List<byte[]> buffers = List.of(read(request.input()));
    long start = System.currentTimeMillis();
    client.register(key, elf);
    SdkClient.Ending end = client.await(client.request(key, buffers, request.mode(), -1));
    double seconds = (System.currentTimeMillis() - start) / 1e3;
    end.proof().ifPresent(proof -> proofs.create(request.line() + ".bin", proof));
    String unproved = end.unexecutable() ? "unexecutable" : "unfulfillable";
    return new Timed(request.line(), end.proof().isPresent() ? "proved" : unproved, start, seconds);
  }

  private Planned parse(int line, String text) {
    String[] cells = text.split("\t", -1);
    if (cells.length != 3 || !cells[0].matches("core|compressed|groth16|plonk")) {
      throw new BadInputException(
          "Line %d of %s is not a mode, an ELF and an input, with tabs between."
              .formatted(line, plan));
    }
    return new Planned(
        line, Goal.Mode.valueOf(cells[0].toUpperCase(Locale.ROOT)), cells[1], cells[2]);
  }

  private Program setUp(String elf) {
    Guest guest = new Guest(Guest.File.of(conf.folder(elf)), List.of(), null, List.of(), 1);
    Settings settings = SparkSettings.of(conf.spark());
    BridgeKey key =
        BridgeKey.of(
            Path.of(guest.bridge(settings)),
            guest.system().label(),
            guest.elf().digest(),
            settings);
    try (Bridge bridge = Bridge.start(key, guest.elf().source())) {
      ProgramFiles files = bridge.setUp();
      return new Program(
          files.reader().parse(FileNames.KEY, in -> SdkKey.of(in.readAllBytes())),
          new Setup(files.reader(), files.digests()));
    }
  }

  private byte[] read(String location) {
    HadoopFolder file = conf.folder(location);
    return new FolderReader(file.parent(), "Check the path.")
        .parse(file.name(), InputStream::readAllBytes);
  }
}
