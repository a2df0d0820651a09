package org.shardspark.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.shardspark.internal.testing.Damage.overwrite;
import static org.shardspark.internal.testing.Damage.spoil;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.check.CheckReport;
import org.shardspark.internal.cpu.CpuBackend;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.folder.ProofFolder;
import org.shardspark.internal.system.Proof;
import org.shardspark.internal.trace.PackedTrace;

/** Whatever the bytes, a reader returns or throws one of the two exceptions that it documents. */
class DecoderFuzzTest {
  private static final List<String> JSON_VALUES =
      List.of("0 1 2 3 5 9 28 2147483647 -1 1e999 99999999999999999999 null [] {} \"\"".split(" "));

  /** They take in all of a small machine, and the parameters and first chips of a larger one. */
  private static final int MOST_NUMBERS = 120;

  private static final Backend CPU = new CpuBackend(1);

  EditedFolder folder() throws IOException {
    return EditedFolder.cubes();
  }

  @Property(seed = "1", tries = 1500)
  void anyFile(@ForAll("files") String name, @ForAll long seed) throws IOException {
    use(folder().with(name, spoil(folder().original(name), new Random(seed))));
  }

  @Property(seed = "2", tries = 1000)
  void aTraceHeaderWithAGoodDigest(@ForAll boolean ofShard, @ForAll long seed) throws IOException {
    String name = ofShard ? EditedFolder.SHARD : FileNames.PREPROCESSED;
    byte[] file = folder().original(name);
    overwrite(
        file, EditedFolder.TRACE_PREFIX_BYTES, EditedFolder.headerEnd(file), new Random(seed));

    use(folder().withResealedTrace(name, file));
  }

  @Property(seed = "3", tries = 500)
  void aMachinesBytesWithAGoodDigest(@ForAll long seed) throws IOException {
    byte[] text = folder().machineText().getBytes(UTF_8);

    use(folder().withMachine(spoil(text, new Random(seed))));
  }

  /** Many of these machines are well formed, so they reach the checker and the verifier. */
  @Test
  void aMachineWithAnyNumberReplaced() throws IOException {
    String text = folder().machineText();

    for (var number :
        Pattern.compile("\\d+").matcher(text).results().limit(MOST_NUMBERS).toList()) {
      for (String value : JSON_VALUES) {
        String edited = text.substring(0, number.start()) + value + text.substring(number.end());
        use(folder().withMachine(edited.getBytes(UTF_8)));
      }
    }
  }

  /** Damage seldom leaves a proof as it was, so the seed 0, an edge case, stands for none. */
  @Property(seed = "4", tries = 2000, edgeCases = EdgeCasesMode.FIRST)
  @StatisticsReport(StatisticsReport.StatisticsReportMode.OFF)
  void aProofHasOneEncodingAndOnlyTheTrueOneVerifies(@ForAll long seed) throws IOException {
    byte[] original = folder().original(EditedFolder.PROOF);
    byte[] bytes = seed == 0 ? original : spoil(original, new Random(seed));
    Statistics.collect(Arrays.equals(bytes, original));
    Statistics.coverage(intact -> intact.check(true).count(count -> count > 0));
    ProofCodec<Proof> codec = Batch.open(folder()).keyedMachine().codec();

    Throwable thrown =
        catchThrowable(
            () -> {
              Proof proof = codec.decode(bytes);
              assertThat(proof.encode()).isEqualTo(bytes);
              proof.verify();
            });

    if (Arrays.equals(bytes, original)) {
      assertThat(thrown).isNull();
    } else {
      assertThat(thrown).isInstanceOf(InvalidException.class);
    }
  }

  @Provide
  Arbitrary<String> files() {
    return Arbitraries.of(DamagedFiles.files());
  }

  static void use(EditedFolder folder) {
    Throwable thrown =
        catchThrowable(
            () -> {
              folder.read();
              Batch batch = Batch.open(folder);
              PackedTrace preprocessed = batch.readPreprocessed(ByteBuffer::allocate);
              CheckReport unused =
                  batch
                      .keyedMachine()
                      .checker(preprocessed)
                      .check(CPU, 0, batch.readShard(0, ByteBuffer::allocate));
              ProofFolder.open(folder).readProof(0).verify();
            });

    if (thrown instanceof BadInputException) {
      assertThat(thrown).hasMessageStartingWith("Cannot read edited/");
    } else if (thrown != null) {
      assertThat(thrown).isInstanceOf(InvalidException.class);
    }
  }
}
