package org.shardspark;

/** A folder of verified proofs. Digests are SHA-256, in lower-case hexadecimal. */
public final class Proofs {
  private final int shardCount;
  private final String keyDigest;
  private final String machineDigest;

  Proofs(int shardCount, String keyDigest, String machineDigest) {
    this.shardCount = shardCount;
    this.keyDigest = keyDigest;
    this.machineDigest = machineDigest;
  }

  public int shardCount() {
    return shardCount;
  }

  /** Names the program that was proved. */
  public String keyDigest() {
    return keyDigest;
  }

  /** Names the constraints and the protocol's parameters. */
  public String machineDigest() {
    return machineDigest;
  }
}
