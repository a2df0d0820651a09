package org.shardspark.internal.gpu;

import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.backend.blocks.BlockOperations;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.backend.dft.DftOperations;
import org.shardspark.internal.backend.lookup.LookupOperations;
import org.shardspark.internal.backend.merkle.MerkleOperations;
import org.shardspark.internal.backend.opening.OpeningOperations;
import org.shardspark.internal.backend.rows.RowOperations;
import org.shardspark.internal.backend.scan.Scans;
import org.shardspark.internal.backend.zerocheck.ZerocheckOperations;
import org.shardspark.internal.gpu.blocks.GpuBlocks;
import org.shardspark.internal.gpu.constraints.ChipPrograms;
import org.shardspark.internal.gpu.constraints.ChunkCompiler;
import org.shardspark.internal.gpu.device.Gpu;
import org.shardspark.internal.gpu.dft.Dft;
import org.shardspark.internal.gpu.dft.GpuDft;
import org.shardspark.internal.gpu.lookup.GpuLookups;
import org.shardspark.internal.gpu.merkle.GpuMerkle;
import org.shardspark.internal.gpu.opening.GpuOpening;
import org.shardspark.internal.gpu.rows.GpuRows;
import org.shardspark.internal.gpu.rows.RowFiller;
import org.shardspark.internal.gpu.scan.GpuScans;
import org.shardspark.internal.gpu.zerocheck.GpuZerocheck;

/** One proof's part of a card, which it gives back when it is closed. */
final class GpuWorkspace implements Workspace {
  private final Gpu gpu;
  private final Dft dft;
  private final ChipPrograms programs;
  private final ChunkCompiler compiler;
  private final RowFiller filler;
  private final boolean lean;
  private final Resource lease;
  private boolean closed;

  GpuWorkspace(
      Gpu gpu,
      Dft dft,
      ChipPrograms programs,
      ChunkCompiler compiler,
      RowFiller filler,
      boolean lean,
      Resource lease) {
    this.gpu = gpu;
    this.dft = dft;
    this.programs = programs;
    this.compiler = compiler;
    this.filler = filler;
    this.lean = lean;
    this.lease = lease;
  }

  @Override
  public boolean isLean() {
    return lean;
  }

  @Override
  public RowOperations rows() {
    return new GpuRows(gpu, filler);
  }

  @Override
  public DftOperations dft() {
    return new GpuDft(dft);
  }

  @Override
  public MerkleOperations merkle() {
    return new GpuMerkle(gpu, lean);
  }

  @Override
  public LookupOperations lookup() {
    return new GpuLookups(gpu, lean);
  }

  @Override
  public ZerocheckOperations zerocheck() {
    return new GpuZerocheck(gpu, programs, compiler, lean);
  }

  @Override
  public OpeningOperations opening() {
    return new GpuOpening(gpu, dft.twiddles());
  }

  @Override
  public BlockOperations blocks() {
    return new GpuBlocks(gpu);
  }

  @Override
  public Scans scans() {
    return new GpuScans(gpu, programs);
  }

  @Override
  public void finish() {
    gpu.queue().finish();
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      lease.close();
    }
  }
}
