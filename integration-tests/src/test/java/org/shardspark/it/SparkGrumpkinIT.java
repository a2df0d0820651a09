package org.shardspark.it;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.grumpkin.Grumpkin.BASE_MODULUS;
import static org.shardspark.grumpkin.Grumpkin.SCALAR_MODULUS;
import static org.shardspark.internal.grumpkin.testing.Expected.refused;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.Shardspark;
import org.shardspark.SparkGrumpkin;
import org.shardspark.grumpkin.Buffer;
import org.shardspark.grumpkin.Device;
import org.shardspark.grumpkin.Grumpkin;
import org.shardspark.grumpkin.Layout;
import org.shardspark.grumpkin.MerkleTree;
import org.shardspark.grumpkin.Poseidon;
import org.shardspark.internal.conf.SparkSettings;
import org.shardspark.internal.executor.ExecutorState;
import org.shardspark.internal.grumpkin.Point;
import org.shardspark.internal.grumpkin.testing.ArkVectors;
import org.shardspark.internal.grumpkin.testing.Elements;
import org.shardspark.internal.grumpkin.testing.Expected;
import org.shardspark.internal.grumpkin.testing.PlainPoseidon;
import org.shardspark.internal.grumpkinjob.Cluster;
import org.shardspark.internal.grumpkinjob.MsmJob;
import org.shardspark.internal.settings.Settings;

/** Grumpkin in a caller's context, on the card if there is one. */
class SparkGrumpkinIT {
  @AutoClose private static final Grumpkin CPU = Grumpkin.open(Device.cpu(1));

  @AutoClose
  private static final JavaSparkContext SPARK =
      new JavaSparkContext(
          new SparkConf()
              .setMaster("local[3]")
              .setAppName("caller")
              .set("spark.hadoop.fs.viewfs.mounttable.root.linkFallback", "file:///"));

  @TempDir Path work;

  @AfterAll
  static void freeTheDevice() {
    ExecutorState.WARM.closeIdle();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void sumsAsArkGrumpkinDoesInAnyRanges(int ranges) throws IOException {
    for (ArkVectors.Vector vector : ArkVectors.all()) {
      String scalars = write("s", vector.scalars());
      String points = write("p", Elements.affine(vector.points()));

      assertThat(in(ranges).msm(scalars, points)).as(vector.name()).isEqualTo(Expected.sum(vector));
    }
  }

  @ParameterizedTest
  @CsvSource({"2,0,2", "2,7,1", "4,7,3", "8,2,5", "11,5,2"})
  void writesTheKnownDigestsInAnyRanges(int arity, int hashes, int ranges) throws IOException {
    List<BigInteger> values = Elements.list(arity * hashes, BigInteger::valueOf);
    PlainPoseidon plain = new PlainPoseidon(arity);
    List<BigInteger> digests =
        Elements.list(
            hashes,
            i ->
                i == 0
                    ? PlainPoseidon.KNOWN_DIGESTS.get(arity)
                    : plain.digest(values.subList(i * arity, (i + 1) * arity)));

    in(ranges).poseidon(Poseidon.standard(arity), write("inputs", values), path("out"));

    assertThat(work.resolve("out")).hasBinaryContent(Elements.bytes(digests));
    assertThat(work.toFile().list()).containsExactlyInAnyOrder("inputs", "out");
  }

  @ParameterizedTest
  @CsvSource({"2,2,4", "2,64,1", "2,64,5", "2,16,99", "4,64,3", "8,64,2", "11,121,4"})
  void aFileHasTheSameTreeInAnyRanges(int arity, int count, int ranges) throws IOException {
    Poseidon standard = Poseidon.standard(arity);
    Poseidon hash = Poseidon.of(arity, 4, standard.partialRounds(), TEN, standard.table());
    MerkleTree tree = MerkleTree.of(hash, count).withTopRows(1);
    List<BigInteger> values = Elements.samples(count, SCALAR_MODULUS, 1);
    Buffer root = CPU.allocate(Layout.SCALAR, 1);
    CPU.merkle(tree, Buffer.ofScalars(values), root);
    String inputs = write("inputs", values);

    assertThat(in(ranges).merkle(hash, inputs)).isEqualTo(CPU.scalar(root, 0));
    assertThat(in(ranges).prove(hash, inputs, count * 2 / 3))
        .isEqualTo(CPU.prove(tree, Buffer.ofScalars(values), root, count * 2 / 3));
  }

  /** A view is not the local file system to our code, so its files are read as streams. */
  @Test
  void writesAndReadsBasesThroughTheContextsFileSystems() throws IOException {
    ByteBuffer bases = ByteBuffer.allocate(5 * 64);
    CPU.hashToCurve(TEN, 0, Buffer.of(Layout.AFFINE, bases));
    List<BigInteger> scalars = Elements.samples(5, SCALAR_MODULUS, 1);
    String view = "viewfs://root";

    in(2).hashToCurve(TEN, 5, view + path("bases"));

    assertThat(work.resolve("bases")).hasBinaryContent(bases.array());
    assertThat(in(2).msm(view + write("s", scalars), view + path("bases")))
        .isEqualTo(CPU.msm(Buffer.ofScalars(scalars), Buffer.of(Layout.AFFINE, bases)));
  }

  @Test
  void basesAreKeptUntilTheirFileChanges() throws IOException {
    Point generator = Point.GENERATOR;
    write("s", List.of(ONE, ONE));
    write("p", Elements.affine(List.of(generator, generator)));
    FileTime modified = Files.getLastModifiedTime(work.resolve("p"));
    assertThat(sum("50").keptBases()).isZero();

    write("s", List.of(ONE, SCALAR_MODULUS));
    refused(() -> in(2).msm(path("s"), path("p")), "index 1");

    write("s", List.of(TEN, BigInteger.ZERO));
    assertThat(sum("50")).isEqualTo(new MsmJob.Sum(generator.times(TEN), 2));

    write("p", Elements.affine(List.of(generator.negate(), generator)));
    Files.setLastModifiedTime(work.resolve("p"), modified);
    MsmJob.Sum negated = new MsmJob.Sum(generator.times(TEN.negate()), 0);
    assertThat(List.of(sum("50"), sum("0"), sum("0"))).containsOnly(negated);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 5})
  void theLeastIndexOfABadValueIsReportedInAnyRanges(int ranges) throws IOException {
    ArkVectors.Vector vector = ArkVectors.longest();
    List<BigInteger> values = new ArrayList<>(vector.scalars().subList(0, 16));
    List<BigInteger> coordinates = new ArrayList<>(Elements.affine(vector.points().subList(0, 16)));
    values.set(7, SCALAR_MODULUS);
    values.set(15, Elements.ALL_ONES);
    coordinates.set(2 * 8, ONE);
    String scalars = write("s", values);
    SparkGrumpkin cluster = in(ranges);
    String scalar = scalars + " has a scalar that is not below the modulus at index 7.";

    refused(() -> cluster.msm(scalars, write("p", coordinates)), scalar);
    refused(() -> cluster.merkle(Poseidon.standard(2), scalars), scalar);
    refused(() -> cluster.poseidon(Poseidon.standard(2), scalars, path("out")), scalar);
    coordinates.set(2 * 6 + 1, ONE);
    refused(() -> cluster.msm(scalars, write("p", coordinates)), path("p"), "curve at index 6.");
    coordinates.set(2 * 2, BASE_MODULUS);
    refused(() -> cluster.msm(scalars, write("p", coordinates)), path("p"), "modulus at index 2.");
    refused(() -> cluster.prove(Poseidon.standard(2), scalars, 16), "index 16");
    assertThat(work.toFile().list()).containsExactlyInAnyOrder("s", "p");
  }

  private MsmJob.Sum sum(String percent) {
    Settings settings =
        SparkSettings.of(
            SPARK.getConf(),
            Map.of(Settings.PARTITIONS, "2", Settings.BASE_CACHE_PERCENT, percent));
    Cluster cluster = new Cluster(SPARK, settings, line -> {});
    return new MsmJob(
            GrumpkinIT.file(work.resolve("s"), SPARK), GrumpkinIT.file(work.resolve("p"), SPARK))
        .run(cluster);
  }

  private static SparkGrumpkin in(int ranges) {
    return Shardspark.onContext(SPARK)
        .withSetting("spark.shardspark.partitions", "" + ranges)
        .grumpkin();
  }

  private String path(String name) {
    return work.resolve(name).toString();
  }

  private String write(String name, List<BigInteger> values) throws IOException {
    return Files.write(work.resolve(name), Elements.bytes(values)).toString();
  }
}
