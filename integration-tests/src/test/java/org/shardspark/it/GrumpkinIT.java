package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.it.Commands.shardspark;

import java.io.File;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.conf.SparkSettings;
import org.shardspark.internal.grumpkin.testing.ArkVectors;
import org.shardspark.internal.grumpkin.testing.Elements;
import org.shardspark.internal.grumpkin.testing.PlainPoseidon;
import org.shardspark.internal.grumpkinjob.Cluster;
import org.shardspark.internal.grumpkinjob.MsmJob;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.storage.HadoopFile;
import org.shardspark.internal.storage.HadoopFolder;
import org.slf4j.Logger;

/** Grumpkin from the command line and in other JVMs, on the card if there is one. */
class GrumpkinIT {
  @TempDir Path work;

  @Test
  void theMsmOfGeneratedFilesIsThatOfTheirLogarithms() {
    List<Object> files = List.of("--scalars", work.resolve("s"), "--points", work.resolve("my p"));

    Outcome known = grumpkin("generate", files, "--count=301", "--seed=-5", ranges(3)).expect(0);
    Outcome summed = grumpkin("msm", files, ranges(2)).expect(0, "2 ranges", "computes on");

    assertThat(summed.out()).isEqualTo(known.out()).matches("0x[0-9a-f]{50,} 0x[0-9a-f]{50,}\n");
    assertThat(work.toFile().list()).containsExactlyInAnyOrder("s", "my p");
  }

  @Test
  void printsARootAndWritesDigests() throws IOException {
    Path inputs = write("inputs", Elements.bytes(Elements.list(8, BigInteger::valueOf)));
    BigInteger known = Objects.requireNonNull(PlainPoseidon.KNOWN_DIGESTS.get(8));
    Path out = work.resolve("new/digests");

    assertThat(grumpkin("merkle", "--arity=8", "--inputs", inputs).expect(0).out())
        .isEqualTo("0x" + known.toString(16) + "\n");
    grumpkin("poseidon", "--arity=8", "--inputs", inputs, "--out", out).expect(0);
    assertThat(out).hasBinaryContent(Elements.bytes(List.of(known)));
  }

  @Test
  void badInputIsExit2WithTheFileAndTheIndex() throws IOException {
    Path three = write("three", new byte[3 * 32]);
    Path six = write("six", new byte[6 * 32]);
    Path ragged = write("ragged", new byte[2 * 32 + 1]);
    Path out = work.resolve("out");

    msm(six, six).expect(2, six + " has 6 scalars", "index 3");
    msm(ragged, six).expect(2, ragged + " ends within", "index 2");
    msm(six, three).expect(2, three + " ends within", "index 1");
    msm(out, six).expect(2, out + " does not exist");
    msm(work, six).expect(2, work + " is a folder");
    msm(Path.of("/dev/null"), Path.of("/dev/null")).expect(2, "a pipe or a device");
    grumpkin("merkle", "--arity=2", "--inputs", six).expect(2, six + " has 6", "index 4");
    grumpkin("merkle", "--arity=3", "--inputs", three).expect(2, "arity is one of");
    grumpkin("poseidon", "--arity=4", "--inputs", six, "--out", out)
        .expect(2, six + " has 6", "index 4");
    grumpkin("poseidon", "--arity=2", "--inputs", six, "--out", three).expect(2, three + " exists");
    grumpkin("generate", "--count=1", "--bases", six.resolve("b")).expect(2, six + " is a file");
    grumpkin("generate", "--count=1").expect(2, "Name a file");
    grumpkin("generate", "--count=-1", "--scalars", out).expect(2, "not -1");
    grumpkin("generate", "--count=1", "--scalars", out, "--bases", out).expect(2, "named twice");
    grumpkin("generate", "--count=1", "--bases", out, "--split=2").expect(2, "for proofs");
    grumpkin("generate", "--count=1", "--bases", out, "--seed=1").expect(2, "--seed is for");
    grumpkin("generate", "--count=1", "--points", out, "--domain=1").expect(2, "--domain is for");
    shardspark("grumpkin").expect(2, "subcommand");
    byte[] points = new byte[3 * 64];
    points[64] = 1;
    msm(three, write("points", points)).expect(2, "points has a point that is not on", "index 1");

    assertThat(three).hasSize(3 * 32);
    assertThat(out).doesNotExist();
  }

  @Test
  void rangesGoBackToTheExecutorsThatKeepTheirBases() throws IOException {
    ArkVectors.Vector vector = ArkVectors.longest();
    SparkConf conf =
        new SparkConf()
            .setMaster("local-cluster[2,1,1024]")
            .setAppName("caller")
            .set("spark.jars", System.getProperty("shardspark.jar"))
            .set("spark.scheduler.minRegisteredResourcesRatio", "1")
            .set("spark.scheduler.maxRegisteredResourcesWaitingTime", "5m")
            .set("spark.cores.max", "2")
            .set("spark.locality.wait", "5m")
            .set(Settings.PARTITIONS, "9");
    List<String> progress = new ArrayList<>();
    try (JavaSparkContext spark = new JavaSparkContext(conf)) {
      Cluster cluster = new Cluster(spark, SparkSettings.of(conf), progress::add);
      MsmJob job =
          new MsmJob(
              file(write("s", vector.scalarBytes()), spark),
              file(write("p", vector.pointBytes()), spark));

      assertThat(job.run(cluster)).isEqualTo(new MsmJob.Sum(vector.sum(), 0));
      assertThat(job.run(cluster)).isEqualTo(new MsmJob.Sum(vector.sum(), vector.points().size()));
    }
    assertThat(String.join("\n", progress)).contains("Executor 0 on", "Executor 1 on");
  }

  @Test
  void theApiNeedsNeitherSparkNorHadoop() {
    String path =
        String.join(
            File.pathSeparator,
            System.getProperty("shardspark.jar"),
            Commands.jarOf(Logger.class),
            Commands.jarOf(WithoutSpark.class));
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");

    Outcome outcome = Commands.program(java, "-cp", path, WithoutSpark.class.getName()).expect(0);

    assertThat(outcome.out().lines())
        .containsExactly("true", "1", "" + PlainPoseidon.KNOWN_DIGESTS.get(2), "BAD_INPUT");
  }

  static HadoopFile file(Path path, JavaSparkContext spark) {
    return new HadoopFile(HadoopFolder.at(path.toString(), spark.hadoopConfiguration()));
  }

  private static Outcome msm(Path scalars, Path points) {
    return grumpkin("msm", "--scalars", scalars, "--points", points);
  }

  private static Outcome grumpkin(Object... arguments) {
    return shardspark("grumpkin", List.of(arguments));
  }

  private static String ranges(int count) {
    return "--conf=" + Settings.PARTITIONS + "=" + count;
  }

  private Path write(String name, byte[] bytes) throws IOException {
    return Files.write(work.resolve(name), bytes);
  }
}
