package org.shardspark.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.conf.SparkSettings;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.settings.Settings;
import picocli.CommandLine;

class ClusterOptionsTest {
  private static final class Options {
    @CommandLine.Mixin final ClusterOptions cluster = new ClusterOptions();
    @CommandLine.Mixin final ConfOptions conf = new ConfOptions();
  }

  @Test
  void byDefaultItRetriesOnAllProcessorsOnLoopbackWithStrictKryo() {
    SparkConf conf = parse();

    assertThat(conf.get("spark.master")).isEqualTo("local[*,4]");
    assertThat(conf.get("spark.driver.bindAddress")).isEqualTo("127.0.0.1");
    assertThat(conf.get("spark.serializer")).endsWith("KryoSerializer");
    assertThat(conf.get("spark.kryo.registrationRequired")).isEqualTo("true");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--device=gpu|local[4002,4]",
        "--device=cpu|local[*,4]",
        "--master=local[3]|local[3,4]"
      })
  void aProgramGetsAThreadForEachTaskOfACardUnlessACountIsGiven(String option, String master) {
    Options options =
        CommandLine.populateCommand(
            new Options(),
            option,
            "--conf=" + Settings.TASKS_PER_GPU + "=4000",
            "--conf=" + Settings.PROOFS_PER_GPU + "=2");

    SparkConf conf = options.cluster.completeForProgram(options.conf.spark());

    assertThat(conf.get("spark.master")).isEqualTo(master);
    assertThat(SparkSettings.of(conf).ofDevice().threads()).isLessThan(4000);
  }

  @Test
  void aSitesAddressDoesNotOpenALocalMaster() {
    SparkConf conf = parse("--conf=spark.driver.bindAddress=0.0.0.0").clone();

    assertThat(conf.get("spark.driver.bindAddress")).isEqualTo("127.0.0.1");
  }

  @Test
  void aRemoteMasterIsNotGivenLoopback() {
    assertThat(parse("--master=yarn").contains("spark.driver.host")).isFalse();
  }

  @Test
  void aLocalClustersExecutorsFillTheirWorkers() {
    SparkConf conf = parse("--master=local-cluster[2,3,4096]", "--device=cpu");

    assertThat(conf.get("spark.executor.memory")).isEqualTo("4096m");
    assertThat(conf.get("spark.executor.cores")).isEqualTo("3");
    assertThat(conf.get("spark.task.cpus")).isEqualTo("3");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 6, 7})
  void aCardIsSharedByAsManyTasksAsAskedFor(int tasks) {
    SparkConf conf =
        parse(
            "--master=yarn",
            "--conf=spark.executor.resource.gpu.amount=1",
            "--conf=" + Settings.TASKS_PER_GPU + "=" + tasks);

    assertThat((int) (1 / conf.getDouble("spark.task.resource.gpu.amount", 0))).isEqualTo(tasks);
  }

  @Test
  void aLocalMasterIsAskedForNoCardSinceItAssignsNone() {
    SparkConf conf =
        parse(
            "--conf=spark.executor.resource.gpu.amount=1",
            "--conf=spark.task.resource.gpu.amount=0.166");

    assertThat(conf.getAll()).noneMatch(property -> property._1().contains(".resource."));
  }

  @Test
  void optionsOverrideConfWhichOverridesTheFileAndTheDefaults(@TempDir Path work)
      throws IOException {
    Path file =
        Files.writeString(
            work.resolve("spark.conf"),
            "\uFEFFspark.a file \r\nspark.b file\r\nspark.serializer mine\r\n");

    SparkConf conf =
        parse(
            "--properties-file=" + file,
            "--conf=spark.b=x=y",
            "--conf=" + Settings.DEVICE + "=gpu",
            "--device=cpu");

    assertThat(Stream.of("spark.a", "spark.b", "spark.serializer", Settings.DEVICE).map(conf::get))
        .containsExactly("file", "x=y", "mine", "cpu");
  }

  @Test
  void aDriverThatRunsAlreadyCannotBeSentToTheCluster() {
    assertThatThrownBy(() -> parse("--master=yarn", "--deploy-mode=cluster"))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("SPARK_HOME");
    assertThatNoException().isThrownBy(() -> parse("--deploy-mode=client"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"spark.submit.deployMode=cluster", "spark.kubernetes.submitInDriver=true"})
  void aDriverOnTheClusterRefusesRelativePaths(String property) {
    ConfOptions conf = CommandLine.populateCommand(new Options(), "--conf=" + property).conf;

    assertThatThrownBy(() -> conf.folder("proofs"))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("absolute path");
    assertThat(conf.folder("/proofs")).hasToString("/proofs");
    assertThat(conf.folder("file:///proofs")).hasToString("/proofs");
  }

  private static SparkConf parse(String... arguments) {
    Options options = CommandLine.populateCommand(new Options(), arguments);
    return options.cluster.complete(options.conf.spark());
  }
}
