package org.shardspark.internal.request;

import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.gnark.Circuits;
import org.shardspark.internal.gnark.Snark;
import org.shardspark.internal.program.Guest;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.storage.OutputFolder;
import org.shardspark.internal.system.BridgeProgram;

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

    /** Throws {@link BadInputException} if the guest's zkVM lacks it. */
    public void requireOf(Guest guest) {
      requireOf(guest.system().bridge(), guest.elf() + " is a program");
    }

    void requireOf(BridgeProgram bridge, String subject) {
      if (compareTo(WRAP) >= 0 && !bridge.wraps()) {
        throw new BadInputException(
            "%s of %s, for which there is no --mode %s. Use --mode compressed, from which %s's SDK makes a proof for contracts."
                .formatted(subject, bridge.zkVm(), this, bridge.zkVm()));
      }
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public Goal {
    if (circuits == null && snarkOf(mode).isPresent()) {
      throw new BadInputException(
          "--mode %s needs SP1's circuit files. Name their folder with --circuits."
              .formatted(mode));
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

  /** Changes nothing. Throws {@link BadInputException} if a file of the user's is in the way. */
  void requireRoomIn(HadoopFolder folder) {
    if (compresses()) {
      OutputFolder.requireSpareCopy(folder);
    }
  }

  /**
   * Whether a folder that another run has finished has what this asks for. A proof of gnark's may
   * be of other circuits.
   */
  boolean isIn(HadoopFolder folder) {
    return switch (mode) {
      case CORE -> true;
      case COMPRESSED -> offersCompressed(folder) || hasStarkProof(folder);
      case WRAP -> offersCompressed(folder) && folder.has(FileNames.WRAP);
      case GROTH16, PLONK -> false;
    };
  }

  /** Whether an earlier run has left this kind of proof in a finished folder. */
  public boolean wasReachedIn(HadoopFolder folder) {
    return gnark().isPresent()
        ? folder.haveSameBytes(FileNames.ofMode(mode.toString()), FileNames.PROOF)
        : isIn(folder);
  }

  private static boolean offersCompressed(HadoopFolder folder) {
    return folder.haveSameBytes(FileNames.COMPRESSED, FileNames.PROOF);
  }

  /** It is written after its baseline, and has no brace but at its two ends. */
  private static boolean hasStarkProof(HadoopFolder folder) {
    return folder.has(FileNames.BASELINE)
        && folder
            .read(FileNames.STARK_PROOF, Integer.MAX_VALUE)
            .filter(file -> file.length > 0 && file[file.length - 1] == '}')
            .isPresent();
  }

  /** The file for the zkVM's own tools, in a folder that has reached a goal above core proofs. */
  public static String resultIn(HadoopFolder folder) {
    return folder.has(FileNames.STARK_PROOF) ? FileNames.STARK_PROOF : FileNames.PROOF;
  }

  private static Optional<Snark> snarkOf(Mode mode) {
    return switch (mode) {
      case GROTH16 -> Optional.of(Snark.GROTH16);
      case PLONK -> Optional.of(Snark.PLONK);
      default -> Optional.empty();
    };
  }
}
