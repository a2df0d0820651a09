package org.shardspark.internal.split;

import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.backend.blocks.BlockOperations;
import org.shardspark.internal.backend.dft.DftOperations;
import org.shardspark.internal.backend.lookup.LookupOperations;
import org.shardspark.internal.backend.merkle.MerkleOperations;
import org.shardspark.internal.backend.opening.OpeningOperations;
import org.shardspark.internal.backend.rows.RowOperations;
import org.shardspark.internal.backend.scan.Scans;
import org.shardspark.internal.backend.zerocheck.ZerocheckOperations;

/**
 * One member's workspace, made to look like that of the whole shard: each large operation is done
 * on the member's part, and the reducer joins the results. So neither the stages nor the back ends
 * know of splitting. What is small or linear in the stacked matrix, every member does alone.
 */
public final class SplitWorkspace implements Workspace {
  private final Workspace own;
  private final Reducer reducer;
  private final SplitZerocheck zerocheck;

  public SplitWorkspace(Workspace own, Reducer reducer) {
    this.own = own;
    this.reducer = reducer;
    this.zerocheck = new SplitZerocheck(own, reducer);
  }

  @Override
  public boolean isLean() {
    return own.isLean();
  }

  @Override
  public Workspace unsplit() {
    return own;
  }

  @Override
  public void finish() {
    own.finish();
  }

  @Override
  public RowOperations rows() {
    return own.rows();
  }

  @Override
  public DftOperations dft() {
    return new SplitDft(own, reducer);
  }

  @Override
  public MerkleOperations merkle() {
    return new SplitMerkle(own, reducer);
  }

  @Override
  public LookupOperations lookup() {
    return new SplitLookups(own, reducer);
  }

  @Override
  public ZerocheckOperations zerocheck() {
    return zerocheck;
  }

  @Override
  public OpeningOperations opening() {
    return new SplitOpening(own, reducer);
  }

  @Override
  public BlockOperations blocks() {
    return own.blocks();
  }

  @Override
  public Scans scans() {
    return own.scans();
  }

  @Override
  public void close() {
    own.close();
  }
}
