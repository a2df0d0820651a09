package org.shardspark.internal.prover;

import org.shardspark.internal.field.Ext;
import org.shardspark.internal.hash.Digest;

/** The bytes that things take on a device, for estimates of a proof's memory. */
public final class Sizes {
  public static final long CELL = Integer.BYTES;
  public static final long EXT = Ext.DEGREE * CELL;
  public static final long FRACTION = 2 * EXT;

  /** A tree has twice as many digests as leaves. */
  public static final long TREE_PER_LEAF = 2 * Digest.LENGTH * CELL;

  /** A workspace's dispatch tables, its alignment and whatever else is too small to count. */
  public static final long SMALL_BUFFERS = 32L << 20;

  private Sizes() {}
}
