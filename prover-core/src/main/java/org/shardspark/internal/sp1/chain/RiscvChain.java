package org.shardspark.internal.sp1.chain;

import static org.shardspark.internal.sp1.chain.PublicField.COMMIT_FLAG;
import static org.shardspark.internal.sp1.chain.PublicField.COUNT;
import static org.shardspark.internal.sp1.chain.PublicField.DEFERRED_COMMIT_FLAG;
import static org.shardspark.internal.sp1.chain.PublicField.DEFERRED_DIGEST;
import static org.shardspark.internal.sp1.chain.PublicField.EXECUTION_FLAG;
import static org.shardspark.internal.sp1.chain.PublicField.EXIT_CODE;
import static org.shardspark.internal.sp1.chain.PublicField.FIRST_EXECUTION_FLAG;
import static org.shardspark.internal.sp1.chain.PublicField.GLOBAL_SUM;
import static org.shardspark.internal.sp1.chain.PublicField.INITIAL_TIMESTAMP;
import static org.shardspark.internal.sp1.chain.PublicField.LAST_FINALISED_ADDRESS;
import static org.shardspark.internal.sp1.chain.PublicField.LAST_FINALISED_PAGE;
import static org.shardspark.internal.sp1.chain.PublicField.LAST_INITIALISED_ADDRESS;
import static org.shardspark.internal.sp1.chain.PublicField.LAST_INITIALISED_PAGE;
import static org.shardspark.internal.sp1.chain.PublicField.LAST_TIMESTAMP;
import static org.shardspark.internal.sp1.chain.PublicField.NEXT_PC;
import static org.shardspark.internal.sp1.chain.PublicField.NONCE;
import static org.shardspark.internal.sp1.chain.PublicField.OUTPUT_DIGEST;
import static org.shardspark.internal.sp1.chain.PublicField.PREVIOUS_COMMIT_FLAG;
import static org.shardspark.internal.sp1.chain.PublicField.PREVIOUS_DEFERRED_COMMIT_FLAG;
import static org.shardspark.internal.sp1.chain.PublicField.PREVIOUS_DEFERRED_DIGEST;
import static org.shardspark.internal.sp1.chain.PublicField.PREVIOUS_EXIT_CODE;
import static org.shardspark.internal.sp1.chain.PublicField.PREVIOUS_FINALISED_ADDRESS;
import static org.shardspark.internal.sp1.chain.PublicField.PREVIOUS_FINALISED_PAGE;
import static org.shardspark.internal.sp1.chain.PublicField.PREVIOUS_INITIALISED_ADDRESS;
import static org.shardspark.internal.sp1.chain.PublicField.PREVIOUS_INITIALISED_PAGE;
import static org.shardspark.internal.sp1.chain.PublicField.PREVIOUS_OUTPUT_DIGEST;
import static org.shardspark.internal.sp1.chain.PublicField.START_PC;
import static org.shardspark.internal.sp1.chain.PublicField.UNTRUSTED_PROGRAMS_FLAG;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.shardspark.internal.chain.Chain;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.sp1.machine.VerifyingKey;

/** SP1's rules across the shards of a RISC-V run. */
public final class RiscvChain implements Chain {
  /** State that a shard takes over from the one before it and hands on to the next. */
  private record Link(PublicField taken, PublicField handedOn) {}

  private static final Link TIMESTAMP = new Link(INITIAL_TIMESTAMP, LAST_TIMESTAMP);
  private static final Link PC = new Link(START_PC, NEXT_PC);
  private static final Link EXIT = new Link(PREVIOUS_EXIT_CODE, EXIT_CODE);
  private static final List<Link> LINKS =
      List.of(
          TIMESTAMP,
          PC,
          EXIT,
          new Link(PREVIOUS_INITIALISED_ADDRESS, LAST_INITIALISED_ADDRESS),
          new Link(PREVIOUS_FINALISED_ADDRESS, LAST_FINALISED_ADDRESS),
          new Link(PREVIOUS_INITIALISED_PAGE, LAST_INITIALISED_PAGE),
          new Link(PREVIOUS_FINALISED_PAGE, LAST_FINALISED_PAGE),
          new Link(PREVIOUS_OUTPUT_DIGEST, OUTPUT_DIGEST),
          new Link(PREVIOUS_DEFERRED_DIGEST, DEFERRED_DIGEST),
          new Link(PREVIOUS_COMMIT_FLAG, COMMIT_FLAG),
          new Link(PREVIOUS_DEFERRED_COMMIT_FLAG, DEFERRED_COMMIT_FLAG));

  private static final List<Integer> ZERO = List.of(0);
  private static final List<Integer> ONE = List.of(1);

  /** Timestamps are written from their top limb, and addresses from their lowest. */
  public static final List<Integer> FIRST_TIMESTAMP = List.of(0, 0, 0, 1);

  private static final List<Integer> HALT_PC = List.of(1, 0, 0);

  private final VerifyingKey key;
  private final List<Integer> backedDigest;

  /** The public values of the latest shard; at first, what the key hands on to shard 0. */
  private List<Integer> latest = new ArrayList<>(Collections.nCopies(COUNT, 0));

  private GlobalSum globalSum;
  private boolean executionStarted;
  private int shard;

  /** None for a machine whose shards stand alone. */
  public static Optional<Chain> of(Machine.Chain chain, VerifyingKey key) {
    return of(chain, key, DEFERRED_DIGEST.zero());
  }

  /** For a run whose deferred proofs a compressed proof backs, given their digest. */
  public static Optional<Chain> of(
      Machine.Chain chain, VerifyingKey key, List<Integer> backedDigest) {
    return switch (chain) {
      case NONE -> Optional.empty();
      case SP1_RISCV -> Optional.of(new RiscvChain(key, backedDigest));
    };
  }

  private RiscvChain(VerifyingKey key, List<Integer> backedDigest) {
    this.key = key;
    this.backedDigest = List.copyOf(backedDigest);
    this.globalSum = GlobalSum.of(key.initialSum());
    Collections.copy(LAST_TIMESTAMP.of(latest), FIRST_TIMESTAMP);
    Collections.copy(NEXT_PC.of(latest), key.startPc());
  }

  @Override
  public void add(int index, List<Integer> values) {
    shard = index;
    require(values.size() >= COUNT, "it has too few public values");
    checkFirstExecution(values);
    String source = shard == 0 ? "a run starts with" : "shard " + (shard - 1) + " leaves";
    for (Link link : LINKS) {
      expect(link.taken(), values, link.handedOn().of(latest), source);
    }
    checkProgress(values);
    expect(UNTRUSTED_PROGRAMS_FLAG, values, List.of(key.untrustedPrograms()), "the key has");
    if (shard > 0) {
      expect(NONCE, values, NONCE.of(latest), source);
    }
    globalSum =
        globalSum
            .plus(GlobalSum.of(GLOBAL_SUM.of(values)))
            .orElseThrow(() -> broken("its global sum meets an exception of the curve's addition"));
    latest = List.copyOf(values);
  }

  @Override
  public void finish(int lastShard) {
    Chain.requireAtEnd(executionStarted, lastShard, "no shard is marked as the first to execute");
    Chain.requireAtEnd(NEXT_PC.of(latest).equals(HALT_PC), lastShard, "the program has not halted");
    Chain.requireAtEnd(
        EXIT_CODE.of(latest).equals(ZERO),
        lastShard,
        "the program exited with code " + EXIT_CODE.of(latest).get(0));
    Chain.requireAtEnd(
        !isZero(LAST_INITIALISED_ADDRESS), lastShard, "memory was never initialised");
    Chain.requireAtEnd(!isZero(LAST_FINALISED_ADDRESS), lastShard, "memory was never finalised");
    Chain.requireAtEnd(
        COMMIT_FLAG.of(latest).equals(ONE), lastShard, "the program never called COMMIT");
    Chain.requireAtEnd(
        DEFERRED_COMMIT_FLAG.of(latest).equals(ONE),
        lastShard,
        "the program never called COMMIT_DEFERRED_PROOFS");
    // Only recursion can discharge the proofs that a guest claims to have been given.
    Chain.requireAtEnd(
        DEFERRED_DIGEST.of(latest).equals(backedDigest),
        lastShard,
        backedDigest.equals(DEFERRED_DIGEST.zero())
            ? "the program relies on proofs that nobody has verified"
            : "the program has not claimed just the proofs that were verified for it");
    Chain.requireAtEnd(
        globalSum.isZero(),
        lastShard,
        "the global sums do not cancel: a shard is missing, repeated or of another run");
  }

  private void checkFirstExecution(List<Integer> values) {
    List<Integer> flag = FIRST_EXECUTION_FLAG.of(values);
    if (!flag.equals(ZERO)) {
      require(flag.equals(ONE), "its first execution flag is not a bit");
      require(!executionStarted, "it is the second shard marked as the first to execute");
      executionStarted = true;
    }
  }

  private void checkProgress(List<Integer> values) {
    List<Integer> executes = EXECUTION_FLAG.of(values);
    if (!executes.equals(ZERO)) {
      require(changes(TIMESTAMP, values), "it executes, but its timestamp stands still");
    }
    if (!executes.equals(ONE)) {
      for (Link link : List.of(TIMESTAMP, PC, EXIT)) {
        require(
            !changes(link, values),
            "it does not execute, but changes the " + link.handedOn().label());
      }
    }
    require(
        PREVIOUS_EXIT_CODE.of(values).equals(ZERO) || !changes(EXIT, values),
        "it changes the exit code a second time");
  }

  private static boolean changes(Link link, List<Integer> values) {
    return !link.taken().of(values).equals(link.handedOn().of(values));
  }

  private boolean isZero(PublicField field) {
    return field.of(latest).equals(field.zero());
  }

  private void expect(
      PublicField field, List<Integer> values, List<Integer> expected, String source) {
    List<Integer> actual = field.of(values);
    if (!actual.equals(expected)) {
      throw broken("its " + field.label() + " is " + actual + ", but " + source + " " + expected);
    }
  }

  private void require(boolean condition, String cause) {
    if (!condition) {
      throw broken(cause);
    }
  }

  private InvalidException broken(String cause) {
    return Chain.misfit(shard, cause);
  }
}
