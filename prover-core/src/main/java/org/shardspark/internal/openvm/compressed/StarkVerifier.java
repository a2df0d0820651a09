package org.shardspark.internal.openvm.compressed;

import java.util.Map;
import java.util.Optional;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.openvm.machine.Machine;
import org.shardspark.internal.openvm.machine.SegmentShape;
import org.shardspark.internal.openvm.machine.VerifyingKey;
import org.shardspark.internal.openvm.proof.SegmentProof;
import org.shardspark.internal.openvm.verifier.SegmentVerifier;

/** OpenVM's rules for the proof of a whole run. Each failure is an {@link InvalidException}. */
public final class StarkVerifier {
  private static final int LAST_LAYER = 2;
  private static final int MAX_DEPTH = 1 << 8;

  /** The chip whose cached columns hold the constraints of the node's children. */
  private static final int CONSTRAINTS_CHIP = 3;

  private StarkVerifier() {}

  public static void verify(StarkProof proof, StarkBaseline baseline) {
    verifyAlone(proof.root());
    checkValues(proof, baseline);
  }

  /** All but the STARK. */
  static void checkValues(StarkProof proof, StarkBaseline baseline) {
    RootValues values = RootValues.of(proof.root());
    require(
        values.program().equals(baseline.program()),
        "The proof is of another program: its program key is %s, and the trusted one is %s."
            .formatted(Commits.spell(values.program()), baseline.programKey()));
    require(
        values.machine().equals(baseline.machine()),
        "The proof is for another machine: its vm commit is %s, and the trusted one is %s. Check the openvm.toml and the stacking height."
            .formatted(values.machine().spelling(), baseline.machine().spelling()));
    checkLayer(values, cachedColumns(proof.root()).roots().get(0), baseline);
    require(values.terminates() == 1, "The proof is of a run that has not ended.");
    require(
        values.exitCode() == 0,
        "The proof is of a run that failed, with exit code %s.".formatted(values.exitCode()));
    require(
        proof.revealed().lieUnder(values.lastRoot(), baseline.memory()),
        "The output is not the one that the program revealed, in a memory of the baseline's size.");
  }

  /** Checks the STARK with whatever cached columns it claims. No baseline has their height. */
  public static void verifyAlone(SegmentProof root) {
    Machine machine = RootMachine.file().machine();
    String chip = machine.components().get(CONSTRAINTS_CHIP).chip().name();
    var key =
        new VerifyingKey(
            RootMachine.key().preHash(), Map.of(chip, cachedColumns(root)), Optional.empty());
    SegmentShape unused = new SegmentVerifier(machine, key).verify(root);
  }

  private static VerifyingKey.Fixed cachedColumns(SegmentProof root) {
    SegmentProof.ChipHeader chip =
        root.chips().size() > CONSTRAINTS_CHIP
            ? root.chips().get(CONSTRAINTS_CHIP)
            : SegmentProof.ChipHeader.ABSENT;
    require(
        chip.logHeight().isPresent() && !chip.cachedRoots().isEmpty(),
        "The proof does not commit to the constraints that it has verified.");
    return new VerifyingKey.Fixed(chip.logHeight().orElseThrow(), chip.cachedRoots().subList(0, 1));
  }

  /** No node can know its own cached columns, so its parent or this must check them. */
  private static void checkLayer(RootValues values, Digest constraints, StarkBaseline baseline) {
    require(
        values.layer() == LAST_LAYER && values.depth() >= 1 && values.depth() <= MAX_DEPTH,
        "The proof is of no layer that can end a tree.");
    boolean isFirst = values.depth() == 1;
    KeyCommit children =
        isFirst ? baseline.machine().internalForLeaf() : baseline.internalRecursive();
    require(
        constraints.equals(children.constraints())
            && values.internalRecursive().equals(isFirst ? KeyCommit.UNSET : children),
        "The proof has verified nodes of another key than the baseline's.");
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new InvalidException(problem);
    }
  }
}
