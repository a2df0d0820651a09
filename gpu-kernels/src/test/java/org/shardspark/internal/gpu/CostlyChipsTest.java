package org.shardspark.internal.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.gpu.constraints.ChipPrograms;
import org.shardspark.internal.gpu.constraints.ChunkCompiler;
import org.shardspark.internal.sp1.Sp1KeyedMachine;
import org.shardspark.internal.testing.machines.Example;

class CostlyChipsTest {
  @ParameterizedTest
  @CsvSource({"Secp256k1AddAssign, true", "KeccakPermute, false", "Global, false"})
  void areThoseWithMuchDistinctCode(String name, boolean costly) {
    Chip chip =
        ((Sp1KeyedMachine) Example.batch().keyedMachine()).machine().chip(name).orElseThrow();

    assertThat(ChunkCompiler.isCostly(new ChipPrograms().of(chip))).isEqualTo(costly);
  }
}
