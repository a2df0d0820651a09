package org.shardspark.internal.openvm.proof;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.shardspark.internal.hash.Digest;

/**
 * OpenVM's proof of one segment. Lists with an entry for each table are in trace order.
 *
 * @param chips one for each chip of the machine
 */
public record SegmentProof(
    Digest mainRoot,
    List<ChipHeader> chips,
    GkrProof gkr,
    ZerocheckProof zerocheck,
    ReductionProof reduction,
    WhirProof whir) {
  /** An absent chip has no height, and in a valid proof nothing else. */
  public record ChipHeader(
      Optional<Integer> logHeight, List<Digest> cachedRoots, List<Integer> publicValues) {
    public static final ChipHeader ABSENT = new ChipHeader(Optional.empty(), List.of(), List.of());
  }

  public List<Optional<Integer>> logHeights() {
    return chips.stream().map(ChipHeader::logHeight).toList();
  }

  /** Those of all chips, end to end, as a trace file has them. */
  public List<Integer> publicValues() {
    return chips.stream().flatMap(chip -> chip.publicValues().stream()).toList();
  }

  /** The grinding witnesses, in the transcript's order. */
  public List<Integer> witnesses() {
    List<Integer> witnesses = new ArrayList<>(List.of(gkr.witness(), whir.batchWitness()));
    for (WhirProof.Round round : whir.rounds()) {
      witnesses.addAll(round.foldWitnesses());
      witnesses.add(round.queryWitness());
    }
    return witnesses;
  }
}
