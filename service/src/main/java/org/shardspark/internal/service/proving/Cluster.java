package org.shardspark.internal.service.proving;

import java.util.Map;
import java.util.Optional;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.program.Guest;
import org.shardspark.internal.request.Goal;
import org.shardspark.internal.request.Watcher;
import org.shardspark.internal.service.access.Refusal;
import org.shardspark.internal.storage.HadoopFolder;

/** What the service proves on. An interrupt cancels the work that its thread waits for. */
public interface Cluster {
  /** A finished proof folder. */
  record Proved(HadoopFolder folder, Manifest manifest) {}

  /** The executors' folder of gnark's files, if they have one. */
  Optional<String> circuits();

  /** False for good once it has stopped. */
  boolean isUp();

  /** For how long each card has had a proof on it so far. */
  Map<String, Double> cardSeconds();

  /** Derives a program's key, in a new folder under {@code scratch}, and returns its SHA-256. */
  String keyDigestOf(Guest.File elf, HadoopFolder scratch);

  /** Proves into a folder under {@code parent}, and resumes if an earlier call has begun that. */
  Proved prove(Guest guest, Goal goal, HadoopFolder parent, Watcher progress);

  /** Throws {@link Refusal} for a mode that cannot be proved here. */
  default Goal goal(Goal.Mode mode) {
    if (mode == Goal.Mode.CORE || mode == Goal.Mode.COMPRESSED) {
      return new Goal(mode, null);
    }
    String refusal =
        "This service makes no %s proofs, because it was started without --circuits. Ask for a compressed proof, or ask its operator.";
    return new Goal(
        mode, circuits().orElseThrow(() -> Refusal.Kind.INVALID.because(refusal.formatted(mode))));
  }
}
