package org.shardspark.internal.testing.conformance;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.TestInstance;
import org.shardspark.internal.backend.Backend;

/**
 * What every {@link Backend} must do. A back end's test extends this class and implements {@code
 * openBackend}. Most parts hold each operation to its definition, so a failure there names the
 * kernel. The last ones hold whole proofs to the CPU's.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class BackendConformance {
  private Backend backend;

  /** Called once. The suite closes the back end, which must have room for 3 GiB. */
  protected abstract Backend openBackend();

  @BeforeAll
  final void startBackend() {
    backend = openBackend();
  }

  @AfterAll
  final void closeBackend() {
    // An assumption in openBackend may have skipped the class.
    if (backend != null) {
      backend.close();
    }
  }

  @Nested
  class Rows extends RowConformance {
    @Override
    Backend backend() {
      return backend;
    }
  }

  @Nested
  class Records extends RecordConformance {
    @Override
    Backend backend() {
      return backend;
    }
  }

  @Nested
  class Derived extends DerivationConformance {
    @Override
    Backend backend() {
      return backend;
    }
  }

  @Nested
  class Dft extends DftConformance {
    @Override
    Backend backend() {
      return backend;
    }
  }

  @Nested
  class Merkle extends MerkleConformance {
    @Override
    Backend backend() {
      return backend;
    }
  }

  @Nested
  class Bn254 extends Bn254Conformance {
    @Override
    Backend backend() {
      return backend;
    }
  }

  @Nested
  class Lookup extends LookupConformance {
    @Override
    Backend backend() {
      return backend;
    }
  }

  @Nested
  class Zerocheck extends ZerocheckConformance {
    @Override
    Backend backend() {
      return backend;
    }
  }

  @Nested
  class BlockZerocheck extends BlockZerocheckConformance {
    @Override
    Backend backend() {
      return backend;
    }
  }

  @Nested
  class Opening extends OpeningConformance {
    @Override
    Backend backend() {
      return backend;
    }
  }

  @Nested
  class Blocks extends BlockConformance {
    @Override
    Backend backend() {
      return backend;
    }
  }

  @Nested
  class Check extends CheckConformance {
    @Override
    Backend backend() {
      return backend;
    }
  }

  @Nested
  class Steps extends StepConformance {
    @Override
    Backend backend() {
      return backend;
    }
  }

  @Nested
  class Shards extends ShardConformance {
    @Override
    Backend backend() {
      return backend;
    }
  }

  @Nested
  class Segments extends SegmentConformance {
    @Override
    Backend backend() {
      return backend;
    }
  }

  @Nested
  class Replays extends ReplayConformance {
    @Override
    Backend backend() {
      return backend;
    }
  }

  @Nested
  class Witnesses extends WitnessConformance {
    @Override
    Backend backend() {
      return backend;
    }
  }
}
