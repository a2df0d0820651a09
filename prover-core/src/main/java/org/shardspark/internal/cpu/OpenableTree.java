package org.shardspark.internal.cpu;

import org.shardspark.internal.backend.MerkleTree;
import org.shardspark.internal.commit.MerkleOpening;

/** A tree on the heap. */
interface OpenableTree extends MerkleTree {
  MerkleOpening open(Workers workers, CpuMatrix matrix, int[] leaves);
}
