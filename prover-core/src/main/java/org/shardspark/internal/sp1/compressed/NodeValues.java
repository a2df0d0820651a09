package org.shardspark.internal.sp1.compressed;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.List;
import java.util.stream.Stream;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Poseidon2;
import org.shardspark.internal.system.RunClaim;

/** The public values of a node of the tree, of shrink and of wrap. */
public enum NodeValues {
  PREVIOUS_OUTPUT_DIGEST(0, 32),
  OUTPUT_DIGEST(32, 32),
  PREVIOUS_DEFERRED_DIGEST(64, 8),
  /** Of the claims that the guest has made about other proofs. */
  DEFERRED_DIGEST(72, 8),
  FIRST_DEFERRED_INDEX(80, 1),
  NEXT_DEFERRED_INDEX(81, 1),
  START_PC(82, 3),
  NEXT_PC(85, 3),
  INITIAL_TIMESTAMP(88, 4),
  LAST_TIMESTAMP(92, 4),
  PREVIOUS_INITIALISED_ADDRESS(96, 3),
  LAST_INITIALISED_ADDRESS(99, 3),
  PREVIOUS_FINALISED_ADDRESS(102, 3),
  LAST_FINALISED_ADDRESS(105, 3),
  PREVIOUS_INITIALISED_PAGE(108, 3),
  LAST_INITIALISED_PAGE(111, 3),
  PREVIOUS_FINALISED_PAGE(114, 3),
  LAST_FINALISED_PAGE(117, 3),
  PREVIOUS_VERIFIED_DIGEST(120, 8),
  /** Of the other proofs that the tree has verified. At the root it is the deferred digest. */
  VERIFIED_DIGEST(128, 8),
  /** Of the guest's key. */
  PROGRAM_DIGEST(136, 8),
  KEY_ROOT(144, 8),
  GLOBAL_SUM(152, 14),
  FIRST_EXECUTION_FLAG(166, 1),
  SHARD_COUNT(167, 1),
  COMPLETE_FLAG(168, 1),
  PREVIOUS_EXIT_CODE(169, 1),
  EXIT_CODE(170, 1),
  PREVIOUS_COMMIT_FLAG(171, 1),
  COMMIT_FLAG(172, 1),
  PREVIOUS_DEFERRED_COMMIT_FLAG(173, 1),
  DEFERRED_COMMIT_FLAG(174, 1),
  DIGEST(175, 8),
  NONCE(183, 4);

  public static final int COUNT = 187;

  private final int offset;
  private final int length;

  NodeValues(int offset, int length) {
    this.offset = offset;
    this.length = length;
  }

  /** What {@link #DIGEST} holds in a node and in shrink: the hash of all values before it. */
  public static Digest reduceDigest(List<Integer> publicValues) {
    return hash(publicValues.stream().limit(DIGEST.offset));
  }

  /** What {@link #DIGEST} holds in wrap: the hash of the values that a contract is shown. */
  public static Digest rootDigest(List<Integer> publicValues) {
    return hash(
        Stream.of(PROGRAM_DIGEST, OUTPUT_DIGEST, EXIT_CODE, KEY_ROOT, NONCE)
            .flatMap(field -> field.of(publicValues).stream()));
  }

  public static RunClaim claim(List<Integer> publicValues) {
    return new RunClaim(
        KeyDigests.programKey(PROGRAM_DIGEST.digestOf(publicValues)),
        OUTPUT_DIGEST.of(publicValues),
        EXIT_CODE.of(publicValues).get(0));
  }

  /** A view of this field's elements. */
  public List<Integer> of(List<Integer> publicValues) {
    return publicValues.subList(offset, offset + length);
  }

  /** For a field of eight elements. */
  public Digest digestOf(List<Integer> publicValues) {
    return Digest.read(of(publicValues).stream().mapToInt(Integer::intValue).toArray(), 0);
  }

  private static Digest hash(Stream<Integer> values) {
    return Poseidon2.of(KOALA_BEAR).hash(values.mapToInt(Integer::intValue).toArray());
  }
}
