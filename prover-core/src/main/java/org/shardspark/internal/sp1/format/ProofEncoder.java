package org.shardspark.internal.sp1.format;

import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.shardspark.internal.commit.MerkleOpening;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.format.BinaryWriter;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Hashing;
import org.shardspark.internal.sp1.machine.Stacking;
import org.shardspark.internal.sp1.proof.BasefoldProof;
import org.shardspark.internal.sp1.proof.ChipValues;
import org.shardspark.internal.sp1.proof.GkrProof;
import org.shardspark.internal.sp1.proof.JaggedProof;
import org.shardspark.internal.sp1.proof.ShardProof;
import org.shardspark.internal.sumcheck.SumcheckProof;

/** Writes the fields of a proof in SP1's order. {@link ProofDecoder} mirrors it. */
final class ProofEncoder {
  /** Room for a proof at SP1's parameters. */
  private static final int USUAL_BYTES = 1600 << 10;

  private final BinaryWriter out = new BinaryWriter(USUAL_BYTES);
  private final DigestFormat digests;

  private ProofEncoder(Hashing hashing) {
    this.digests = DigestFormat.of(hashing);
  }

  static byte[] encode(ShardProof proof, Hashing hashing) {
    ProofEncoder encoder = new ProofEncoder(hashing);
    encoder.shard(proof);
    return encoder.out.toByteArray();
  }

  private void shard(ShardProof proof) {
    list(proof.publicValues(), out::u32);
    digest(proof.mainCommitment());
    gkr(proof.gkr());
    sumcheck(proof.zerocheck().sumcheck());
    Iterator<Integer> heights = proof.heights().iterator();
    int heightBits = proof.jagged().maxLogRows() + 1;
    list(proof.zerocheck().values(), chip -> zerocheckChip(chip, heights.next(), heightBits));
    jagged(proof.jagged());
  }

  private void gkr(GkrProof gkr) {
    column(gkr.numerators());
    column(gkr.denominators());
    list(gkr.layers(), this::layer);
    exts(gkr.point().coordinates());
    list(gkr.values(), this::gkrChip);
    out.u32(gkr.witness());
  }

  private void layer(GkrProof.Layer layer) {
    layer.fractions().forEach(out::ext);
    sumcheck(layer.sumcheck());
  }

  private void gkrChip(ChipValues chip) {
    name(chip.chip());
    vector(chip.main());
    out.u8(chip.preprocessed().isEmpty() ? 0 : 1);
    if (!chip.preprocessed().isEmpty()) {
      vector(chip.preprocessed());
    }
  }

  private void zerocheckChip(ChipValues chip, int height, int heightBits) {
    name(chip.chip());
    exts(chip.preprocessed());
    exts(chip.main());
    out.u64(heightBits);
    for (int bit = heightBits - 1; bit >= 0; bit--) {
      out.u32(height >> bit & 1);
    }
  }

  private void sumcheck(SumcheckProof sumcheck) {
    list(sumcheck.rounds(), round -> exts(round.coefficients()));
    out.ext(sumcheck.claimedSum());
    exts(sumcheck.point().coordinates());
    out.ext(sumcheck.finalValue());
  }

  private void jagged(JaggedProof jagged) {
    basefold(jagged.basefold());
    list(jagged.stackedValues(), this::vector);
    sumcheck(jagged.sumcheck());
    sumcheck(jagged.assist());
    list(jagged.blocks(), blocks -> list(blocks, this::block));
    list(jagged.tensorCommitments(), this::digest);
    out.ext(jagged.denseValue());
    out.u64(jagged.maxLogRows());
    out.u64(jagged.logArea());
  }

  private void block(Stacking.Block block) {
    out.u64(block.rows());
    out.u64(block.columns());
  }

  private void basefold(BasefoldProof basefold) {
    list(basefold.rounds(), round -> List.of(round.atZero(), round.atOne()).forEach(out::ext));
    list(basefold.rounds(), round -> digest(round.commitment()));
    list(basefold.columnOpenings(), this::opening);
    list(basefold.roundOpenings(), this::opening);
    out.ext(basefold.finalValue());
    out.u32(basefold.queryWitness());
    out.u32(basefold.batchWitness());
  }

  private void opening(MerkleOpening opening) {
    matrix(opening.leaves(), opening.leafWidth(), out::u32s);
    digest(opening.root());
    out.u64(opening.logLeaves());
    out.u64(opening.leafWidth());
    matrix(opening.paths(), opening.logLeaves(), path -> digests.write(out, path));
  }

  /** A tensor is the list of its entries, then the list of its sizes. */
  private <T> void matrix(List<T> rows, int width, Consumer<T> row) {
    out.u64(rows.size() * width);
    rows.forEach(row);
    list(List.of(rows.size(), width), out::u64);
  }

  private void column(List<Ext> values) {
    matrix(values, 1, out::ext);
  }

  private void vector(List<Ext> values) {
    exts(values);
    list(List.of(values.size()), out::u64);
  }

  private void exts(List<Ext> values) {
    list(values, out::ext);
  }

  private void digest(Digest digest) {
    digests.write(out, digest.toArray());
  }

  private void name(String name) {
    byte[] bytes = name.getBytes(StandardCharsets.UTF_8);
    out.u64(bytes.length);
    out.bytes(bytes);
  }

  private <T> void list(List<T> items, Consumer<T> item) {
    out.u64(items.size());
    items.forEach(item);
  }
}
