package org.shardspark.internal.openvm;

import org.shardspark.internal.prover.Sizes;
import org.shardspark.internal.system.BridgeProgram;

/** {@code bridges/openvm}. It learns the sizes with its program. */
final class OpenVmBridge implements BridgeProgram {
  @Override
  public String name() {
    return "shardspark-openvm";
  }

  @Override
  public String zkVm() {
    return "OpenVM";
  }

  @Override
  public boolean wraps() {
    return false;
  }

  @Override
  public boolean splits() {
    return false;
  }

  /** Three copies, and a Merkle tree above the pages. */
  @Override
  public int bytesAGuestByte() {
    return 4;
  }

  @Override
  public String describe(Sizes sizes) {
    return sizes.shardCells() + "," + sizes.logStackingHeight();
  }
}
