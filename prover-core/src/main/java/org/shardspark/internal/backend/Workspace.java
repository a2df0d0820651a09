package org.shardspark.internal.backend;

import org.shardspark.internal.backend.blocks.BlockOperations;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.backend.dft.DftOperations;
import org.shardspark.internal.backend.lookup.LookupOperations;
import org.shardspark.internal.backend.merkle.MerkleOperations;
import org.shardspark.internal.backend.opening.OpeningOperations;
import org.shardspark.internal.backend.rows.RowOperations;
import org.shardspark.internal.backend.scan.Scans;
import org.shardspark.internal.backend.zerocheck.ZerocheckOperations;

/**
 * One proof's memory on a device, and the operations on it. For one thread at a time. What it
 * returns may be closed early, and is closed with it otherwise. Its matrices and trees may be read
 * by other workspaces of the same back end once a root has been asked for.
 */
public interface Workspace extends Resource {
  /** Whether it was given only {@link Footprint#leanBytes}. */
  boolean isLean();

  /** The same memory, with operations that no other member shares. */
  default Workspace unsplit() {
    return this;
  }

  /** Waits for the work that was started, so that it can be timed. */
  void finish();

  RowOperations rows();

  DftOperations dft();

  MerkleOperations merkle();

  LookupOperations lookup();

  ZerocheckOperations zerocheck();

  OpeningOperations opening();

  BlockOperations blocks();

  Scans scans();
}
