package org.shardspark.internal.openvm.protocol;

import java.util.List;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.openvm.machine.Component;
import org.shardspark.internal.openvm.machine.Machine;
import org.shardspark.internal.openvm.machine.VerifyingKey;
import org.shardspark.internal.openvm.proof.SegmentProof;
import org.shardspark.internal.transcript.Challenger;

/** What the transcript starts with: the key, the commitments, the heights and the public values. */
public final class Preamble {
  private Preamble() {}

  public static void observe(
      Challenger challenger,
      Machine machine,
      VerifyingKey key,
      Digest mainRoot,
      List<SegmentProof.ChipHeader> chips) {
    challenger.observe(key.preHash());
    challenger.observe(mainRoot);
    for (Component component : machine.components()) {
      SegmentProof.ChipHeader header = chips.get(component.id());
      if (!component.required()) {
        challenger.observe(header.logHeight().isPresent() ? 1 : 0);
      }
      if (header.logHeight().isPresent()) {
        // The pre-hash covers the height of preprocessed columns.
        if (!component.isPreprocessed()) {
          challenger.observe(header.logHeight().get());
        }
        key.roots(component).forEach(challenger::observe);
        header.publicValues().forEach(challenger::observe);
      }
    }
  }
}
