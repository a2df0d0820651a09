package org.shardspark.internal.doctor;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.shardspark.internal.air.Air;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.air.Lookup;
import org.shardspark.internal.air.Node;
import org.shardspark.internal.air.Op;
import org.shardspark.internal.format.TracePacker;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.sp1.machine.Parameters;
import org.shardspark.internal.sp1.machine.PublicValueRules;
import org.shardspark.internal.trace.PackedTrace;

/**
 * A tiny machine that takes a device through every stage: a chip of squares, each of which is
 * constrained and is also looked up in a preprocessed table.
 */
public final class SelfTestMachine {
  private static final int LOG_ROWS = 8;
  private static final int BUS = 1;
  private static final Parameters PARAMETERS =
      new Parameters(LOG_ROWS, LOG_ROWS - 1, 2, 16, 4, 4, 4);

  /** The height of the table, and the bound on a root. */
  public static final int ROWS = 1 << LOG_ROWS;

  private SelfTestMachine() {}

  /** Its public values are free. */
  public static Machine machine(Machine.Chain chain, int publicValues) {
    return new Machine(
        "Squares",
        chain,
        PARAMETERS,
        new PublicValueRules(
            publicValues, publicValues, 0, new Air(KOALA_BEAR, List.of(), List.of(), List.of())),
        List.of(new Chip("Square", 0, 2, squareAir()), new Chip("Table", 2, 1, tableAir())),
        List.of(Set.of("Square", "Table")));
  }

  public static PackedTrace preprocessed() {
    int[] roots = IntStream.range(0, ROWS).toArray();
    return TracePacker.pack(
        List.of(), List.of(new TracePacker.Table("Table", List.of(roots, squaresOf(roots)))));
  }

  /** A shard that claims these squares of these roots. */
  public static PackedTrace shard(List<Integer> publicValues, int[] roots, int[] squares) {
    int[] uses = new int[ROWS];
    for (int root : roots) {
      uses[root]++;
    }
    return TracePacker.pack(
        publicValues,
        List.of(
            new TracePacker.Table("Square", List.of(roots, squares)),
            new TracePacker.Table("Table", List.of(uses))));
  }

  public static int[] squaresOf(int[] roots) {
    return Arrays.stream(roots).map(root -> root * root).toArray();
  }

  /** x·x − y = 0, and each row sends (x, y) once. */
  private static Air squareAir() {
    return new Air(
        KOALA_BEAR,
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
        KOALA_BEAR,
        List.of(
            new Node(Op.PREPROCESSED, 0, 0),
            new Node(Op.PREPROCESSED, 1, 0),
            new Node(Op.MAIN, 0, 0)),
        List.of(),
        List.of(new Lookup(BUS, false, 2, List.of(0, 1))));
  }
}
