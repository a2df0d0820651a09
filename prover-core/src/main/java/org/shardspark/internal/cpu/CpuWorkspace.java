package org.shardspark.internal.cpu;

import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.backend.blocks.BlockOperations;
import org.shardspark.internal.backend.dft.DftOperations;
import org.shardspark.internal.backend.lookup.LookupOperations;
import org.shardspark.internal.backend.merkle.MerkleOperations;
import org.shardspark.internal.backend.opening.OpeningOperations;
import org.shardspark.internal.backend.rows.RowOperations;
import org.shardspark.internal.backend.scan.Scans;
import org.shardspark.internal.backend.zerocheck.ZerocheckOperations;
import org.shardspark.internal.cpu.blocks.CpuBlocks;
import org.shardspark.internal.cpu.constraints.Programs;
import org.shardspark.internal.cpu.device.Workers;
import org.shardspark.internal.cpu.dft.CpuDft;
import org.shardspark.internal.cpu.lookup.CpuLookups;
import org.shardspark.internal.cpu.merkle.CpuMerkle;
import org.shardspark.internal.cpu.opening.CpuOpening;
import org.shardspark.internal.cpu.rows.CpuRows;
import org.shardspark.internal.cpu.rows.RowFiller;
import org.shardspark.internal.cpu.scan.CpuScans;
import org.shardspark.internal.cpu.zerocheck.CpuZerocheck;
import org.shardspark.internal.field.Field;

/** Memory goes back by becoming unreachable. */
final class CpuWorkspace implements Workspace {
  private final Field field;
  private final Workers workers;
  private final Programs code;
  private final RowFiller filler;
  private final HeapBudget.Lease lease;

  CpuWorkspace(
      Field field, Workers workers, Programs code, RowFiller filler, HeapBudget.Lease lease) {
    this.field = field;
    this.workers = workers;
    this.code = code;
    this.filler = filler;
    this.lease = lease;
  }

  @Override
  public boolean isLean() {
    return lease.isLean();
  }

  @Override
  public RowOperations rows() {
    return new CpuRows(field, workers, filler);
  }

  @Override
  public DftOperations dft() {
    return new CpuDft(field, workers);
  }

  @Override
  public MerkleOperations merkle() {
    return new CpuMerkle(workers);
  }

  @Override
  public LookupOperations lookup() {
    return new CpuLookups(field, workers);
  }

  @Override
  public ZerocheckOperations zerocheck() {
    return new CpuZerocheck(field, workers, code);
  }

  @Override
  public OpeningOperations opening() {
    return new CpuOpening(field, workers);
  }

  @Override
  public BlockOperations blocks() {
    return new CpuBlocks(field, workers);
  }

  @Override
  public Scans scans() {
    return new CpuScans(field, workers, code);
  }

  @Override
  public void finish() {
    // Every operation is over when it returns.
  }

  @Override
  public void close() {
    lease.close();
  }
}
