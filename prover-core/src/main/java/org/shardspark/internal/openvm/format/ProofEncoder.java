package org.shardspark.internal.openvm.format;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.format.BinaryWriter;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.openvm.proof.GkrProof;
import org.shardspark.internal.openvm.proof.ReductionProof;
import org.shardspark.internal.openvm.proof.SegmentProof;
import org.shardspark.internal.openvm.proof.WhirProof;
import org.shardspark.internal.openvm.proof.ZerocheckProof;

/** Writes the fields of a proof in OpenVM's order. {@link ProofDecoder} mirrors it. */
final class ProofEncoder {
  /** Room for a proof at OpenVM's presets. */
  private static final int USUAL_BYTES = 1 << 20;

  private final BinaryWriter out = new BinaryWriter(USUAL_BYTES);

  private ProofEncoder() {}

  static byte[] encode(SegmentProof proof) {
    ProofEncoder encoder = new ProofEncoder();
    encoder.segment(proof);
    return encoder.out.toByteArray();
  }

  private void segment(SegmentProof proof) {
    out.u32(SegmentProofs.VERSION);
    out.digest(proof.mainRoot());
    chips(proof.chips());
    gkr(proof.gkr());
    zerocheck(proof.zerocheck());
    reduction(proof.reduction());
    whir(proof.whir());
  }

  private void chips(List<SegmentProof.ChipHeader> chips) {
    out.u32(chips.size());
    BitSet present = new BitSet();
    for (int id = 0; id < chips.size(); id++) {
      present.set(id, chips.get(id).logHeight().isPresent());
    }
    out.bytes(Arrays.copyOf(present.toByteArray(), (chips.size() + Byte.SIZE - 1) / Byte.SIZE));
    for (SegmentProof.ChipHeader chip : chips) {
      if (chip.logHeight().isPresent()) {
        out.u32(chip.logHeight().get());
        list(chip.cachedRoots(), out::digest);
      }
    }
    list(chips, chip -> list(chip.publicValues(), out::u32));
  }

  private void gkr(GkrProof gkr) {
    out.u32(gkr.witness());
    out.ext(gkr.rootDenominator());
    list(gkr.layers(), this::fractions);
    gkr.layers().forEach(layer -> layer.rounds().forEach(this::bare));
  }

  private void fractions(GkrProof.Layer layer) {
    out.ext(layer.evenNumerator());
    out.ext(layer.oddNumerator());
    out.ext(layer.evenDenominator());
    out.ext(layer.oddDenominator());
  }

  private void zerocheck(ZerocheckProof zerocheck) {
    exts(zerocheck.numerators());
    bare(zerocheck.denominators());
    exts(zerocheck.skipRound().coefficients());
    out.u32(zerocheck.rounds().size());
    if (!zerocheck.rounds().isEmpty()) {
      out.u32(zerocheck.rounds().get(0).size());
    }
    zerocheck.rounds().forEach(this::bare);
    zerocheck.openings().forEach(parts -> list(parts, this::exts));
  }

  private void reduction(ReductionProof reduction) {
    exts(reduction.skipRound().coefficients());
    list(reduction.rounds(), this::bare);
    list(reduction.openings(), this::exts);
  }

  private void whir(WhirProof whir) {
    List<WhirProof.Round> rounds = whir.rounds();
    List<WhirProof.Folded> folded =
        rounds.stream().flatMap(round -> round.folded().stream()).toList();
    out.u32(whir.batchWitness());
    list(rounds.stream().flatMap(round -> round.folds().stream()).toList(), this::bare);
    list(folded, each -> out.digest(each.root()));
    folded.forEach(each -> out.ext(each.outOfDomain()));
    rounds.forEach(round -> round.foldWitnesses().forEach(out::u32));
    rounds.forEach(round -> out.u32(round.queryWitness()));
    commitmentOpenings(rounds.get(0).openings());
    codewordOpenings(rounds.stream().skip(1).map(round -> round.openings().get(0)).toList());
    exts(whir.finalCoefficients());
  }

  private void commitmentOpenings(List<WhirProof.Opening> openings) {
    out.u32(openings.size());
    out.u32(openings.get(0).leaves().size());
    out.u32(depth(openings.get(0)));
    openings.forEach(opening -> out.u32(opening.width()));
    openings.forEach(opening -> opening.leaves().forEach(out::u32s));
    openings.forEach(opening -> opening.paths().forEach(out::u32s));
  }

  private void codewordOpenings(List<WhirProof.Opening> openings) {
    openings.forEach(opening -> list(opening.leaves(), out::u32s));
    out.u32(openings.isEmpty() ? 0 : depth(openings.get(0)));
    openings.forEach(opening -> opening.paths().forEach(out::u32s));
  }

  private static int depth(WhirProof.Opening opening) {
    return opening.paths().get(0).length / Digest.LENGTH;
  }

  private void exts(List<Ext> values) {
    list(values, out::ext);
  }

  /** Without their number. */
  private void bare(List<Ext> values) {
    values.forEach(out::ext);
  }

  private <T> void list(List<T> items, Consumer<T> item) {
    out.u32(items.size());
    items.forEach(item);
  }
}
