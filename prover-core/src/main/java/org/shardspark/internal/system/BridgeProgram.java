package org.shardspark.internal.system;

import java.io.Serializable;
import java.util.Map;

/** The program through which a proof system executes guests and builds their shards. */
public interface BridgeProgram {
  /**
   * What a request chooses of a program's shards.
   *
   * @param logStackingHeight OpenVM's, on which the program's key depends
   */
  record Sizes(int shardCells, int logStackingHeight) implements Serializable {}

  String name();

  /** What messages call its zkVM. */
  String zkVm();

  /** Whether a compressed proof can be wrapped for a chain, and a guest can rely on such proofs. */
  boolean wraps();

  /** Whether several executors can prove one of its shards together. */
  boolean splits();

  /** About how much memory it takes for each byte of its guest's. */
  int bytesAGuestByte();

  /** The sizes that it heeds. A proof folder stores a digest of this, so its form is fixed. */
  String describe(Sizes sizes);

  /** Changes the variables that it would inherit, so that it cuts alike on every machine. */
  default void configure(Map<String, String> environment, Sizes sizes) {}
}
