package org.shardspark.internal.openvm.compressed;

import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.openvm.machine.VerifyingKey;

/**
 * How a node names the key of its children.
 *
 * @param constraints the root of its cached columns, which hold that key's constraints
 */
public record KeyCommit(Digest constraints, Digest preHash) {
  static final KeyCommit UNSET = new KeyCommit(Commits.ZERO, Commits.ZERO);

  static KeyCommit read(int[] words, int offset) {
    return new KeyCommit(Digest.read(words, offset), Digest.read(words, offset + Digest.LENGTH));
  }

  /** A node's key has the one table of cached columns. */
  public static KeyCommit of(VerifyingKey node, Digest childPreHash) {
    return new KeyCommit(node.fixed().values().iterator().next().roots().get(0), childPreHash);
  }
}
