package org.shardspark.internal.request;

import org.shardspark.internal.gnark.Circuits;
import org.shardspark.internal.gnark.Snark;
import java.util.Arrays;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.storage.HadoopFolder;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import java.util.Objects;
import java.util.Optional;
/**
 * The kind of proof that a request is to end in.
 *
 * @param circuits the executors' folder of gnark's files, for the two modes that need them
 */
public record Goal(Mode mode, @Nullable String circuits) {
  public static final Goal CORE = new Goal(Mode.CORE, null);

  /** Each is made from the one before it, and the last two from the wrap. */
  public enum Mode {
    CORE,
    COMPRESSED,
    WRAP,
    GROTH16,
    PLONK;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public Goal {
    if (circuits == null && snarkOf(mode).isPresent()) {
      throw new BadInputException(
          "--mode %s needs SP1's circuit files. Name their folder with --circuits.".formatted(mode));
    }
    if (circuits != null && snarkOf(mode).isEmpty()) {
      throw new BadInputException("--circuits is for --mode groth16 and plonk. Leave it out.");
    }
  }

  public boolean compresses() {
    return mode != Mode.CORE;
  }

  boolean wraps() {
    return mode.compareTo(Mode.WRAP) >= 0;
  }

  Optional<Circuits> gnark() {
    return snarkOf(mode).map(system -> new Circuits(system, Objects.requireNonNull(circuits)));
  }

  /** The file that {@link FileNames#PROOF} is a copy of. The SDK has no form for a wrap. */
  String sdkFile() {
    return snarkOf(mode).map(Snark::fileName).orElse(FileNames.COMPRESSED);
  }

  /** Whether a folder that another run has finished has what this asks for. */
  boolean isIn(HadoopFolder folder) {
    return !compresses()
        || ((!wraps() || folder.has(FileNames.WRAP))
            && folder
                .read(sdkFile(), Integer.MAX_VALUE)
                .filter(
                    file ->
                        Arrays.equals(file, folder.read(FileNames.PROOF, file.length + 1).orElse(null)))
                .isPresent());
  }

  private static Optional<Snark> snarkOf(Mode mode) {
    return switch (mode) {
      case GROTH16 -> Optional.of(Snark.GROTH16);
      case PLONK -> Optional.of(Snark.PLONK);
      default -> Optional.empty();
    };
  }
}
