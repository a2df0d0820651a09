package org.shardspark.internal.gpu;

import org.junit.jupiter.api.extension.ExtendWith;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.sp1.replay.BridgeParityTest;

@ExtendWith(RequiresGpu.class)
class GpuBridgeParityTest extends BridgeParityTest {
  @Override
  protected Backend openBackend() {
    return GpuBackend.open(RequiresGpu.options());
  }
}
