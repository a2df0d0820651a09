package org.shardspark.internal.bench;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.grumpkin.Curve;
import org.shardspark.internal.grumpkin.MsmShape;
import org.shardspark.internal.grumpkin.PoseidonConstants;
import org.shardspark.internal.grumpkin.StandardPoseidon;
import org.shardspark.internal.grumpkin.tree.TreeShape;

/** One of Grumpkin's operations at one size. In a name, N is the base-2 logarithm of the size. */
public final class CurveCase {
  public static final String NAMES =
      "msm-N[-precomputed|-equal|-bits|-two], poseidon-ARITY[-N], tree-ARITY[-N] and multiply-N";

  private static final String LOG = "([12]?\\d)";
  private static final Pattern MSM =
      Pattern.compile("msm-" + LOG + "(?:-(precomputed|equal|bits|two))?");
  private static final Pattern HASH =
      Pattern.compile("(poseidon|tree)-(\\d{1,2})(?:-" + LOG + ")?");
  private static final Pattern MULTIPLY = Pattern.compile("multiply-" + LOG);

  /** How the MSMs are to be run. A 0 leaves the choice open. */
  public record Tuning(int window, int blocks, boolean montgomery) {
    public Tuning {
      if (window < 0 || window > MsmShape.MAX_WINDOW || blocks < 0 || blocks > Curve.BITS) {
        throw new BadInputException(
            "--window is 1 to %d, and --precompute is 1 to %d."
                .formatted(MsmShape.MAX_WINDOW, Curve.BITS));
      }
    }
  }

  record Result(double millis, String note) {}

  final String name;
  final long size;
  final Function<Rig, Result> measure;

  private CurveCase(String name, long size, Function<Rig, Result> measure) {
    this.name = name;
    this.size = size;
    this.measure = measure;
  }

  public static List<String> standard(boolean onGpu) {
    String names =
        onGpu
            ? """
            msm-16 msm-20 msm-22 msm-24 msm-16-precomputed msm-20-precomputed msm-22-precomputed
            msm-24-precomputed msm-22-equal msm-22-bits msm-22-two poseidon-2 poseidon-8 tree-2
            tree-8 multiply-24"""
            : "msm-14 msm-14-precomputed msm-14-equal poseidon-2-12 tree-8-12 multiply-18";
    return List.of(names.split("\\s", -1));
  }

  public static CurveCase parse(String name, Tuning tuning) {
    Matcher msm = MSM.matcher(name);
    if (msm.matches()) {
      long terms = power(msm.group(1));
      String variant = Objects.requireNonNullElse(msm.group(2), "");
      return new CurveCase(name, terms, new MsmCase(terms, variant, tuning)::measure);
    }
    Matcher hash = HASH.matcher(name);
    if (hash.matches()) {
      PoseidonConstants constants = StandardPoseidon.of(Integer.parseInt(hash.group(2)));
      if (hash.group(1).equals("poseidon")) {
        long hashes = power(Objects.requireNonNullElse(hash.group(3), "20"));
        return new CurveCase(name, hashes, rig -> ScalarCases.poseidon(rig, constants, hashes));
      }
      long inputs = power(Objects.requireNonNullElse(hash.group(3), "21"));
      TreeShape shape = TreeShape.of(constants.arity(), inputs, "The case " + name);
      return new CurveCase(name, inputs, rig -> ScalarCases.tree(rig, constants, shape));
    }
    Matcher multiply = MULTIPLY.matcher(name);
    if (multiply.matches()) {
      long count = power(multiply.group(1));
      return new CurveCase(name, count, rig -> ScalarCases.multiply(rig, count));
    }
    throw new BadInputException(
        "There is no case '%s'. The cases are %s, for a size of 2^N below 2^30."
            .formatted(name, NAMES));
  }

  private static long power(String log) {
    return 1L << Integer.parseInt(log);
  }
}
