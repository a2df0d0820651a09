package org.shardspark.internal.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.check.ShardChecker;
import org.shardspark.internal.cpu.CpuBackend;
import org.shardspark.internal.doctor.SelfTestMachine;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.sp1.Sp1KeyedMachine;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.sp1.machine.VerifyingKey;
import org.shardspark.internal.system.KeyedMachine;
import org.shardspark.internal.trace.PackedTrace;

class CheckCaseTest {
  @ParameterizedTest
  @EnumSource(CheckCase.Fault.class)
  void timesAShardWithThatFaultAndMendsItAgain(CheckCase.Fault fault) {
    VerifyingKey unread =
        new VerifyingKey(List.of(), List.of(), Digest.read(new int[Digest.LENGTH], 0), 0);
    KeyedMachine keyedMachine =
        new Sp1KeyedMachine(SelfTestMachine.machine(Machine.Chain.NONE, 0), unread);
    ShardChecker checker = keyedMachine.checker(SelfTestMachine.preprocessed());
    int[] roots = {2, 3, 5};
    PackedTrace trace = SelfTestMachine.shard(List.of(), roots, SelfTestMachine.squaresOf(roots));

    try (Backend cpu = new CpuBackend(1)) {
      CheckCase check = new CheckCase(checker, cpu, trace, keyedMachine.shape(trace.tables()));
      Optional<Measurement> times =
          check.measure(fault, new Repetition(1, Duration.ZERO, () -> {}));

      assertThat(times.orElseThrow().stages()).containsOnlyKeys("constraints", "lookups", "report");
      assertThat(checker.check(cpu, 0, trace).valid()).isTrue();
    }
  }
}
