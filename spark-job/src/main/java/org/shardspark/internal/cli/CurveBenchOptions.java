package org.shardspark.internal.cli;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.bench.CurveCase;
import picocli.CommandLine.Option;

/** The options of {@code bench} that concern Grumpkin. */
final class CurveBenchOptions {
  private static final String STANDARD = "standard";

  @Option(
      names = "--grumpkin",
      paramLabel = "CASE",
      arity = "0..1",
      split = ",",
      fallbackValue = STANDARD,
      description = "Time Grumpkin's standard cases, or these: " + CurveCase.NAMES + ".")
  private @Nullable List<String> names;

  @Option(
      names = "--window",
      paramLabel = "BITS",
      description = "The window of the MSMs. By default it is automatic.")
  private int window;

  @Option(
      names = "--precompute",
      paramLabel = "N",
      description = "The blocks of precomputed bases. By default, all that help and fit.")
  private int blocks;

  @Option(names = "--montgomery", description = "Give the MSMs their bases in Montgomery form.")
  private boolean montgomery;

  List<CurveCase> cases(boolean onGpu) {
    if (names == null) {
      return List.of();
    }
    CurveCase.Tuning tuning = new CurveCase.Tuning(window, blocks, montgomery);
    return (names.equals(List.of(STANDARD)) ? CurveCase.standard(onGpu) : names)
        .stream().map(name -> CurveCase.parse(name, tuning)).toList();
  }
}
