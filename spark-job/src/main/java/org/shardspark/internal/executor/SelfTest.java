package org.shardspark.internal.executor;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.shardspark.internal.air.Air;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.air.Lookup;
import org.shardspark.internal.air.Machine;
import org.shardspark.internal.air.Node;
import org.shardspark.internal.air.Op;
import org.shardspark.internal.air.Parameters;
import org.shardspark.internal.air.PublicValueRules;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.format.TracePacker;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.proof.VerifyingKey;
import org.shardspark.internal.prover.ProofOptions;
import org.shardspark.internal.prover.Prover;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.verifier.ShardVerifier;

/**
 * A proof that takes every stage through a device in well under a second: a chip of squares, each
 * of which is constrained and is also looked up in a preprocessed table.
 */
final class SelfTest {
  private static final int LOG_ROWS = 8;
  private static final int BUS = 1;
  private static final Machine MACHINE =
      new Machine(
          "Squares",
          Machine.Chain.NONE,
          new Parameters(LOG_ROWS, LOG_ROWS - 1, 2, 16, 4, 4, 4),
          new PublicValueRules(0, 0, 0, new Air(List.of(), List.of(), List.of())),
          List.of(new Chip("Square", 0, 2, squareAir()), new Chip("Table", 2, 1, tableAir())),
          List.of(Set.of("Square", "Table")));

  private SelfTest() {}

  /** Throws {@link InvalidException} if the verifier rejects the device's proof. */
  static void run(Backend backend) {
    int[] roots = IntStream.range(0, 1 << LOG_ROWS).toArray();
    List<int[]> squares = List.of(roots, Arrays.stream(roots).map(x -> x * x).toArray());
    List<int[]> uses = List.of(Arrays.stream(roots).map(x -> 1).toArray());
    PackedTrace table = TracePacker.pack(List.of(), List.of(new TracePacker.Table("Table", squares)));
    PackedTrace shard =
        TracePacker.pack(
            List.of(),
            List.of(new TracePacker.Table("Square", squares), new TracePacker.Table("Table", uses)));
    try (Prover prover = Prover.setUp(backend, MACHINE, SelfTest::key, table)) {
      new ShardVerifier(MACHINE, prover.key()).verify(prover.prove(shard, ProofOptions.DEFAULT).proof());
    }
  }

  private static VerifyingKey key(Digest commitment) {
    return new VerifyingKey(Collections.nCopies(3, 0), Collections.nCopies(14, 0), commitment, 0);
  }

  /** x·x − y = 0, and each row sends (x, y) once. */
  private static Air squareAir() {
    return new Air(
        List.of(
            new Node(Op.MAIN, 0, 0),
            new Node(Op.MAIN, 1, 0),
            new Node(Op.MUL, 0, 0),
            new Node(Op.SUB, 2, 1),
            new Node(Op.CONST, 1, 0)),
        List.of(3),
        List.of(new Lookup(BUS, true, 4, List.of(0, 1))));
  }

  /** Each row receives its preprocessed pair as often as its main column says. */
  private static Air tableAir() {
    return new Air(
        List.of(new Node(Op.PREPROCESSED, 0, 0), new Node(Op.PREPROCESSED, 1, 0), new Node(Op.MAIN, 0, 0)),
        List.of(),
        List.of(new Lookup(BUS, false, 2, List.of(0, 1))));
  }
}
