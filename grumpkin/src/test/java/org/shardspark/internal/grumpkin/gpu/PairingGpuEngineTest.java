package org.shardspark.internal.grumpkin.gpu;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.gpu.GpuBackend;
import org.shardspark.internal.gpu.RequiresGpu;
import org.shardspark.internal.grumpkin.Engine;
import org.shardspark.internal.grumpkin.MsmShape;
import org.shardspark.internal.grumpkin.testing.EngineConformance;
import org.shardspark.internal.grumpkin.testing.SeededMsm;
import org.shardspark.internal.grumpkin.testing.Spread;

/** Adds pairs on any card and in the shortest MSMs, so that the rounds meet every edge case. */
@ExtendWith(RequiresGpu.class)
class PairingGpuEngineTest extends EngineConformance {
  @SuppressWarnings("NullAway.Init") // The suite calls openEngine first.
  private GpuBackend backend;

  @Override
  protected Engine openEngine() {
    backend = GpuBackend.open(RequiresGpu.options());
    return new GpuEngine(backend.share(), (digits, buckets) -> 3);
  }

  @Override
  protected int manyTerms() {
    return 100_003;
  }

  /** This runs before the suite's own, and a back end must outlive its engines. */
  @AfterAll
  void closeBackend() {
    engine().close();
    backend.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 4})
  void takesAnyNumberOfRounds(int rounds) {
    try (Engine engine = new GpuEngine(backend.share(), (digits, buckets) -> rounds)) {
      new SeededMsm(MsmShape.PLAIN, Spread.HALF_EQUAL, manyTerms()).check(engine);
    }
  }
}
