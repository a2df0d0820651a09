package org.shardspark.it;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.cpu.CpuBackend;
import org.shardspark.internal.doctor.SelfTestMachine;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.Sha256;
import org.shardspark.internal.sp1.chain.PublicField;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.sp1.machine.VerifyingKey;
import org.shardspark.internal.sp1.prover.Prover;
import org.shardspark.internal.sp1.testing.BatchWriter;
import org.shardspark.internal.trace.PackedTrace;

/** Batches of {@link SelfTestMachine} whose public values follow SP1's rules across shards. */
final class TinyRun {
  private static final int HEIGHT = 64;
  private static final List<Integer> START_PC = List.of(4, 0, 0);
  private static final List<Integer> HALT_PC = List.of(1, 0, 0);

  /** The curve point that stands for a global sum of zero. */
  private static final List<Integer> ZERO_SUM =
      List.of(
          0x1414213,
          0x5623730,
          0x9504880,
          0x1688724,
          0x2096980,
          0x7856967,
          0x1875376,
          2020310104,
          1513506566,
          1843922297,
          2003644209,
          805967281,
          1882435203,
          1623804682);

  private TinyRun() {}

  static Path write(Path folder, int shards) throws IOException {
    return write(folder, Machine.Chain.SP1_RISCV, shards(shards));
  }

  static Path write(Path folder, Machine.Chain chain, List<PackedTrace> shards) throws IOException {
    Machine machine = SelfTestMachine.machine(chain, PublicField.COUNT);
    try (Backend cpu = new CpuBackend(1);
        Prover prover =
            Prover.setUp(
                cpu,
                machine,
                commitment -> new VerifyingKey(START_PC, ZERO_SUM, commitment, 0),
                SelfTestMachine.preprocessed())) {
      BatchWriter.write(folder, machine, prover.key(), SelfTestMachine.preprocessed(), shards);
    }
    return folder;
  }

  /** With an output, which the last shard commits to. */
  static Path write(Path folder, int count, byte[] output) throws IOException {
    List<Integer> last = publicValues(count - 1, count);
    byte[] digest = HexFormat.of().parseHex(Sha256.of(output));
    set(
        last,
        PublicField.OUTPUT_DIGEST,
        IntStream.range(0, digest.length).mapToObj(i -> digest[i] & 0xff).toList());
    List<PackedTrace> shards = shards(count);
    shards.set(count - 1, shard(last, count - 1));
    Files.write(write(folder, Machine.Chain.SP1_RISCV, shards).resolve(FileNames.OUTPUT), output);
    return folder;
  }

  /** A list that the caller may change. */
  static List<PackedTrace> shards(int count) {
    return IntStream.range(0, count)
        .mapToObj(shard -> shard(publicValues(shard, count), shard))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  static PackedTrace shard(List<Integer> publicValues, int seed) {
    int[] roots = roots(seed);
    return SelfTestMachine.shard(publicValues, roots, SelfTestMachine.squaresOf(roots));
  }

  static PackedTrace withHeight(PackedTrace shard, int height) {
    int[] roots = new Random(height).ints(height, 0, SelfTestMachine.ROWS).toArray();
    return SelfTestMachine.shard(shard.publicValues(), roots, SelfTestMachine.squaresOf(roots));
  }

  static PackedTrace withWrongSquare(PackedTrace shard, int row) {
    int[] roots = roots(0);
    int[] squares = SelfTestMachine.squaresOf(roots);
    squares[row]++;
    return SelfTestMachine.shard(shard.publicValues(), roots, squares);
  }

  private static int[] roots(int seed) {
    return new Random(seed).ints(HEIGHT, 0, SelfTestMachine.ROWS).toArray();
  }

  private static List<Integer> publicValues(int shard, int count) {
    List<Integer> values = new ArrayList<>(Collections.nCopies(PublicField.COUNT, 0));
    set(values, PublicField.EXECUTION_FLAG, List.of(1));
    set(values, PublicField.FIRST_EXECUTION_FLAG, List.of(shard == 0 ? 1 : 0));
    set(values, PublicField.INITIAL_TIMESTAMP, List.of(0, 0, 0, shard + 1));
    set(values, PublicField.LAST_TIMESTAMP, List.of(0, 0, 0, shard + 2));
    set(values, PublicField.START_PC, START_PC);
    set(values, PublicField.NEXT_PC, shard == count - 1 ? HALT_PC : START_PC);
    set(values, PublicField.GLOBAL_SUM, ZERO_SUM);
    if (shard == count - 1) {
      set(values, PublicField.LAST_INITIALISED_ADDRESS, List.of(8, 0, 0));
      set(values, PublicField.LAST_FINALISED_ADDRESS, List.of(8, 0, 0));
      set(values, PublicField.COMMIT_FLAG, List.of(1));
      set(values, PublicField.DEFERRED_COMMIT_FLAG, List.of(1));
    }
    return values;
  }

  private static void set(List<Integer> values, PublicField field, List<Integer> elements) {
    Collections.copy(field.of(values), elements);
  }
}
