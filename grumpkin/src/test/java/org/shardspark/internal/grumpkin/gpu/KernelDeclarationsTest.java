package org.shardspark.internal.grumpkin.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.cuda.Declarations;
import org.shardspark.internal.grumpkin.Curve;
import org.shardspark.internal.grumpkin.Element;

class KernelDeclarationsTest {
  @Test
  void areWhatNvccMakesOfTheSources(@TempDir Path work) {
    Declarations declared =
        new Declarations()
            .inPackage("org.shardspark.internal.grumpkin.gpu")
            .opaque(
                "Limbs",
                "Base",
                "Scalar",
                "Affine",
                "Projective",
                "Sum",
                "poseidon::Factor",
                "msm_sort::Counts",
                "msm_sort::Grouped")
            .constant("sizeof(Scalar)", Element.SCALAR.bytes())
            .constant("sizeof(Affine)", Element.AFFINE.bytes())
            .constant("sizeof(Projective)", Element.PROJECTIVE.bytes())
            .constant("4 * LIMBS", Element.FIELD_BYTES)
            .unshared(
                "ALONE",
                "IN",
                "OUT",
                "THROUGH",
                "NONE",
                "NEGATIVE",
                "R",
                "R_SQUARED",
                "RECIPROCAL",
                "NEGATED_INVERSE",
                "STEPS",
                "WARP",
                "ALL_LANES",
                "msm_sort::BINS_PER_THREAD",
                "msm_sort::BATCH",
                "msm_sort::NEAR_BINS",
                "msm_sum::ONE",
                "poseidon::TOP",
                "poseidon::UNROLLED");
    for (int limb = 0; limb < Element.FIELD_BYTES / Integer.BYTES; limb++) {
      declared
          .constant("BaseModulus::VALUE[" + limb + "]", limb(Curve.BASE_MODULUS, limb))
          .constant("ScalarModulus::VALUE[" + limb + "]", limb(Curve.SCALAR_MODULUS, limb));
    }

    assertThat(declared.mismatches("grumpkin", null, work)).isEmpty();
  }

  private static long limb(BigInteger value, int index) {
    return Integer.toUnsignedLong(value.shiftRight(index * Integer.SIZE).intValue());
  }
}
