package org.shardspark.it;

import static org.shardspark.it.Commands.ROOT;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A master and two workers on loopback, run with the standalone profiles of {@code conf/}. Each
 * worker offers one GPU address, with no card behind it, and so holds one executor of a job.
 */
final class StandaloneCluster implements AutoCloseable {
  /** The job starts when each worker has given it an executor. */
  static final List<String> BOTH_WORKERS =
      List.of(
          "--conf=spark.cores.max=12",
          "--conf=spark.scheduler.minRegisteredResourcesRatio=1",
          "--conf=spark.scheduler.maxRegisteredResourcesWaitingTime=3m");

  /** Two names of one address, because Spark speculates only on another host. */
  private static final List<String> HOSTS = List.of("127.0.0.1", "localhost");

  private final SparkHome spark;
  private final Path folder;
  private final String workerMemory;
  private final Running master;
  private final Map<String, Running> workers = new HashMap<>();
  private final String url;

  StandaloneCluster(SparkHome spark, Path folder) {
    this(spark, folder, "2g");
  }

  StandaloneCluster(SparkHome spark, Path folder, String workerMemory) {
    this.workerMemory = workerMemory;
    this.spark = spark;
    this.folder = folder;
    this.master = daemon("master.Master", HOSTS.get(0));
    try {
      this.url = master.awaitLog("spark://[\\d.]+:\\d+(?=\\s)");
      startMissingWorkers();
    } catch (RuntimeException | AssertionError e) {
      close();
      throw e;
    }
  }

  void startMissingWorkers() {
    for (String host : HOSTS) {
      Running old = workers.get(host);
      if (old == null || !old.process().isAlive()) {
        Optional.ofNullable(workers.put(host, worker(host))).ifPresent(Running::close);
      }
    }
    workers.values().forEach(worker -> worker.awaitLog("Successfully registered with master"));
  }

  /** On one executor at a time, unless the options have {@link #BOTH_WORKERS}. */
  ProcessBuilder prove(Object batch, Object out, Object... options) {
    return launcher(
        List.of("prove", batch, "--out", out, "--device=cpu", "--conf=spark.executor.memory=512m"),
        List.of(options));
  }

  /** The options come last, so that they override the cluster's. */
  ProcessBuilder launcher(List<?> command, List<?> options) {
    return spark.launcher(
        command,
        List.of("--master", url, "--properties-file", ROOT.resolve("conf/standalone.conf")),
        "--conf=spark.cores.max=6",
        "--conf=spark.local.dir=" + folder,
        options);
  }

  boolean isWorker(ProcessHandle process) {
    return workers.values().stream().anyMatch(worker -> worker.process().pid() == process.pid());
  }

  /** The log of the master and of each worker. */
  List<String> daemonLogs() {
    return Stream.concat(Stream.of(master), workers.values().stream()).map(Running::log).toList();
  }

  /** The output of each driver that a worker has run. */
  List<String> driverLogs() throws IOException {
    return outputUnder("driver-");
  }

  List<String> executorLogs() throws IOException {
    return outputUnder("app-");
  }

  @Override
  public void close() {
    workers.values().forEach(Running::close);
    master.close();
  }

  private Running worker(String host) {
    return daemon(
        "worker.Worker",
        host,
        List.of("--cores", 7, "--memory", workerMemory, "--work-dir", folder.resolve(host)),
        List.of("--properties-file", ROOT.resolve("conf/standalone-worker.conf"), url));
  }

  private Running daemon(String name, String host, Object... options) {
    ProcessBuilder process =
        spark.sparkClass(
            "org.apache.spark.deploy." + name,
            List.of("--host", host, "--port", 0, "--webui-port", 0),
            List.of(options));
    process.environment().put("CUDA_VISIBLE_DEVICES", "0");
    process.environment().put("SPARK_DAEMON_MEMORY", "256m");
    process.environment().put("SPARK_LOCAL_DIRS", folder.toString());
    process.environment().put("SPARK_MASTER_OPTS", "-Dspark.master.rest.enabled=false");
    process
        .environment()
        .put(
            "SPARK_WORKER_OPTS",
            "\"-Dspark.worker.resource.gpu.discoveryScript=%s\""
                .formatted(ROOT.resolve("conf/find-gpus")));
    return Running.start(process);
  }

  private List<String> outputUnder(String prefix) throws IOException {
    List<String> logs = new ArrayList<>();
    for (String host : HOSTS) {
      Path work = folder.resolve(host);
      try (Stream<Path> files = Files.walk(work)) {
        for (Path file : files.filter(path -> path.endsWith("stderr")).toList()) {
          if (work.relativize(file).toString().startsWith(prefix)) {
            logs.add(Files.readString(file) + Files.readString(file.resolveSibling("stdout")));
          }
        }
      }
    }
    return logs;
  }
}
