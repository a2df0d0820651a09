package org.shardspark.internal.openvm.format;

import static org.shardspark.internal.field.Field.BABY_BEAR;
import static org.shardspark.internal.format.MalformedException.require;
import static org.shardspark.internal.format.MalformedException.requireRange;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.format.BinaryReader;
import org.shardspark.internal.format.Limits;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.openvm.proof.GkrProof;
import org.shardspark.internal.openvm.proof.ReductionProof;
import org.shardspark.internal.openvm.proof.SegmentProof;
import org.shardspark.internal.openvm.proof.WhirProof;
import org.shardspark.internal.openvm.proof.ZerocheckProof;
import org.shardspark.internal.sumcheck.Univariate;

/**
 * Reads the fields of a proof in OpenVM's order. It refuses what {@link SegmentProof} cannot hold
 * or would encode otherwise; the rest is the verifier's to check.
 */
final class ProofDecoder {
  private final BinaryReader in;

  private ProofDecoder(byte[] bytes) {
    this.in = new BinaryReader(BABY_BEAR, bytes);
  }

  static SegmentProof decode(byte[] bytes) {
    return new ProofDecoder(bytes).segment();
  }

  private SegmentProof segment() {
    int version = in.word();
    require(
        version == SegmentProofs.VERSION,
        "it has version %s of OpenVM's codec, and this release reads only version %d"
            .formatted(Integer.toUnsignedString(version), SegmentProofs.VERSION));
    SegmentProof proof =
        new SegmentProof(in.digest(), chips(), gkr(), zerocheck(), reduction(), whir());
    in.finish();
    return proof;
  }

  private List<SegmentProof.ChipHeader> chips() {
    int count = requireRange("the number of chips", in.u32(), 1, Limits.MAX_CHIPS);
    List<Integer> bitmap = in.list((count + Byte.SIZE - 1) / Byte.SIZE, in::u8);
    int usedBits = count - (bitmap.size() - 1) * Byte.SIZE;
    require(
        bitmap.get(bitmap.size() - 1) >> usedBits == 0, "a chip past the last is marked present");
    List<SegmentProof.ChipHeader> chips = new ArrayList<>();
    for (int id = 0; id < count; id++) {
      boolean present = (bitmap.get(id / Byte.SIZE) >> (id % Byte.SIZE) & 1) == 1;
      chips.add(
          present
              ? new SegmentProof.ChipHeader(Optional.of(in.u32()), list(in::digest), List.of())
              : SegmentProof.ChipHeader.ABSENT);
    }
    require(in.u32() == count, "it does not have a list of public values for each chip");
    chips.replaceAll(
        chip -> new SegmentProof.ChipHeader(chip.logHeight(), chip.cachedRoots(), publicValues()));
    return List.copyOf(chips);
  }

  private List<Integer> publicValues() {
    return in.list(
        requireRange("the number of a chip's public values", in.u32(), 0, Limits.MAX_PUBLIC_VALUES),
        in::element);
  }

  private GkrProof gkr() {
    int witness = in.element();
    Ext rootDenominator = in.ext();
    List<GkrProof.Layer> layers = new ArrayList<>();
    for (List<Ext> below : list(() -> in.list(4, in::ext))) {
      List<List<Ext>> rounds = rounds(layers.size(), 3);
      layers.add(
          new GkrProof.Layer(rounds, below.get(0), below.get(1), below.get(2), below.get(3)));
    }
    return new GkrProof(witness, rootDenominator, List.copyOf(layers));
  }

  private ZerocheckProof zerocheck() {
    List<Ext> numerators = exts();
    List<Ext> denominators = in.list(numerators.size(), in::ext);
    Univariate skipRound = new Univariate(exts());
    int count = in.u32();
    List<List<Ext>> rounds = count == 0 ? List.of() : rounds(count, positive("a round's length"));
    return new ZerocheckProof(
        numerators,
        denominators,
        skipRound,
        rounds,
        in.list(numerators.size(), () -> list(this::exts)));
  }

  private ReductionProof reduction() {
    return new ReductionProof(new Univariate(exts()), rounds(in.u32(), 2), list(this::exts));
  }

  private WhirProof whir() {
    int batchWitness = in.element();
    List<List<Ext>> folds = rounds(in.u32(), 2);
    List<WhirProof.Folded> folded =
        list(in::digest).stream().map(root -> new WhirProof.Folded(root, in.ext())).toList();
    int count =
        requireRange("the number of WHIR's rounds", folded.size() + 1, 1, BABY_BEAR.maxLogDomain());
    require(folds.size() % count == 0, "the rounds of WHIR do not have as many folds each");
    int logFolding =
        requireRange(
            "the number of folds in a round",
            folds.size() / count,
            1,
            MachineRules.MAX_LOG_FOLDING);
    List<Integer> foldWitnesses = in.list(folds.size(), in::element);
    List<Integer> queryWitnesses = in.list(count, in::element);
    List<WhirProof.Opening> first = commitmentOpenings(logFolding);
    List<WhirProof.Opening> later = codewordOpenings(count - 1, logFolding);
    List<WhirProof.Round> rounds = new ArrayList<>();
    for (int round = 0; round < count; round++) {
      int start = round * logFolding;
      rounds.add(
          new WhirProof.Round(
              folds.subList(start, start + logFolding),
              foldWitnesses.subList(start, start + logFolding),
              round < folded.size() ? Optional.of(folded.get(round)) : Optional.empty(),
              queryWitnesses.get(round),
              round == 0 ? first : List.of(later.get(round - 1))));
    }
    return new WhirProof(batchWitness, List.copyOf(rounds), exts());
  }

  private List<WhirProof.Opening> commitmentOpenings(int logFolding) {
    int count = requireRange("the number of commitments", in.u32(), 1, Limits.MAX_COLUMNS);
    int queries = queries();
    int depth = in.u32();
    List<Integer> widths = in.list(count, () -> positive("a commitment's width"));
    List<List<int[]>> leaves =
        widths.stream().map(width -> words(queries, (long) width << logFolding)).toList();
    List<WhirProof.Opening> openings = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      openings.add(new WhirProof.Opening(widths.get(i), leaves.get(i), paths(queries, depth)));
    }
    return List.copyOf(openings);
  }

  /** Each codeword is half as tall as the one before, so only the first depth is stated. */
  private List<WhirProof.Opening> codewordOpenings(int count, int logFolding) {
    List<List<int[]>> leaves = in.list(count, () -> words(queries(), Ext.DEGREE << logFolding));
    int depth = in.u32();
    require(
        count == 0 ? depth == 0 : depth >= count - 1,
        "the depth of its folded codewords does not fit their number");
    List<WhirProof.Opening> openings = new ArrayList<>();
    for (List<int[]> opened : leaves) {
      openings.add(
          new WhirProof.Opening(Ext.DEGREE, opened, paths(opened.size(), depth - openings.size())));
    }
    return openings;
  }

  /** Empty paths take no bytes, but the leaves that were read before bound their number. */
  private List<int[]> paths(int queries, int depth) {
    return depth == 0
        ? Collections.nCopies(queries, new int[0])
        : words(queries, (long) depth * Digest.LENGTH);
  }

  private List<int[]> words(int count, long each) {
    return in.list(count, () -> in.elements(each));
  }

  private List<List<Ext>> rounds(int count, int values) {
    return in.list(count, () -> in.list(values, in::ext));
  }

  private int queries() {
    return requireRange("the number of queries", in.u32(), 1, Limits.MAX_QUERIES);
  }

  private int positive(String what) {
    int count = in.u32();
    require(count > 0, what + " is zero");
    return count;
  }

  private List<Ext> exts() {
    return list(in::ext);
  }

  private <T> List<T> list(Supplier<T> item) {
    return in.list(in.u32(), item);
  }
}
