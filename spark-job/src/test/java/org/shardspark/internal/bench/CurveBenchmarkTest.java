package org.shardspark.internal.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Proxy;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.grumpkin.Engine;
import org.shardspark.internal.grumpkin.Memory;
import org.shardspark.internal.grumpkin.cpu.CpuEngine;

class CurveBenchmarkTest {
  private static final CurveCase.Tuning TUNING = new CurveCase.Tuning(0, 0, true);

  @AutoClose private final Engine cpu = new CpuEngine(1);

  @ParameterizedTest
  @CsvSource({
    "msm-4-precomputed,msm",
    "msm-5-bits,msm",
    "poseidon-2-1,poseidon",
    "tree-2-2,poseidon",
    "multiply-3,combine"
  })
  void aCasePassesOnlyIfItsResultIsRight(String name, String operation) {
    assertThat(measure(name, cpu).millis()).isPositive();
    assertThatThrownBy(() -> measure(name, spoiling(operation)))
        .isInstanceOf(InvalidException.class)
        .hasMessageContaining(name);
  }

  @ParameterizedTest
  @ValueSource(strings = {"msm", "msm-30", "msm-8-odd", "poseidon-3", "tree-4", ""})
  void refusesWhatIsNoCase(String name) {
    assertThatThrownBy(() -> CurveCase.parse(name, TUNING)).isInstanceOf(BadInputException.class);
  }

  private static CurveCase.Result measure(String name, Engine engine) {
    try (Rig rig = new Rig(name, engine, new Repetition(1, Duration.ZERO, () -> {}))) {
      return CurveCase.parse(name, TUNING).measure.apply(rig);
    }
  }

  /** The CPU, with one bit of an operation's result flipped. */
  private Engine spoiling(String operation) {
    return (Engine)
        Proxy.newProxyInstance(
            Engine.class.getClassLoader(),
            new Class<?>[] {Engine.class},
            (proxy, method, arguments) -> {
              Object returned = method.invoke(cpu, arguments);
              if (method.getName().equals(operation)) {
                Memory.Host result = (Memory.Host) arguments[arguments.length - 1];
                result.view().put((byte) (result.view().get() ^ 1));
              }
              return returned;
            });
  }
}
