package org.shardspark.internal.sp1.recursion;

import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.shardspark.internal.commit.MerkleOpening;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.sp1.compressed.KeyDigests;
import org.shardspark.internal.sp1.compressed.KeyPath;
import org.shardspark.internal.sp1.compressed.RecursionProof;
import org.shardspark.internal.sp1.machine.Stacking;
import org.shardspark.internal.sp1.machine.VerifyingKey;
import org.shardspark.internal.sp1.proof.BasefoldProof;
import org.shardspark.internal.sp1.proof.ChipValues;
import org.shardspark.internal.sp1.proof.GkrProof;
import org.shardspark.internal.sp1.proof.JaggedProof;
import org.shardspark.internal.sp1.proof.ShardProof;
import org.shardspark.internal.sumcheck.SumcheckProof;

/**
 * What a recursion program reads: values in the order of its circuit, with no lengths. Each takes
 * four words, whether it is of the field or of the extension.
 */
public final class Input {
  /** Room for one proof of the tree. */
  private static final int USUAL_WORDS = 5 << 18;

  private int[] words = new int[USUAL_WORDS];
  private int length;

  public int[] toArray() {
    return Arrays.copyOf(words, length);
  }

  public void element(int value) {
    put(value, 0, 0, 0);
  }

  public void flag(boolean value) {
    element(value ? 1 : 0);
  }

  public void elements(List<Integer> values) {
    values.forEach(this::element);
  }

  public void digest(Digest digest) {
    elements(digest.words());
  }

  /** A node with its key. */
  public void node(RecursionProof node) {
    key(node.key());
    proof(node.proof());
  }

  /** Shows that the nodes' keys are allowed. */
  public void allowedKeys(List<RecursionProof> nodes) {
    for (RecursionProof node : nodes) {
      bits(node.path().index(), node.path().siblings().size());
      node.path().siblings().forEach(this::digest);
    }
    nodes.forEach(node -> digest(KeyDigests.of(node.key())));
    digest(KeyPath.ROOT);
  }

  public void key(VerifyingKey key) {
    elements(key.startPc());
    elements(key.initialSum());
    digest(key.preprocessedCommitment());
    element(key.untrustedPrograms());
  }

  public void proof(ShardProof proof) {
    elements(proof.publicValues());
    digest(proof.mainCommitment());
    gkr(proof.gkr());
    sumcheck(proof.zerocheck().sumcheck());
    Iterator<Integer> heights = proof.heights().iterator();
    for (ChipValues chip : proof.zerocheck().values()) {
      exts(chip.preprocessed());
      exts(chip.main());
      bits(heights.next(), proof.jagged().maxLogRows() + 1);
    }
    jagged(proof.jagged());
  }

  private void gkr(GkrProof gkr) {
    exts(gkr.numerators());
    exts(gkr.denominators());
    for (GkrProof.Layer layer : gkr.layers()) {
      exts(layer.fractions());
      sumcheck(layer.sumcheck());
    }
    exts(gkr.point().coordinates());
    for (ChipValues chip : gkr.values()) {
      exts(chip.main());
      exts(chip.preprocessed());
    }
    element(gkr.witness());
  }

  private void sumcheck(SumcheckProof sumcheck) {
    sumcheck.rounds().forEach(round -> exts(round.coefficients()));
    ext(sumcheck.claimedSum());
    exts(sumcheck.point().coordinates());
    ext(sumcheck.finalValue());
  }

  private void jagged(JaggedProof jagged) {
    List<Stacking.Block> blocks = jagged.blocks().stream().flatMap(List::stream).toList();
    int start = 0;
    for (Stacking.Block block : blocks) {
      for (int column = 0; column < block.columns(); column++, start += block.rows()) {
        bits(start, jagged.logArea() + 1);
      }
    }
    bits(start, jagged.logArea() + 1);
    sumcheck(jagged.sumcheck());
    sumcheck(jagged.assist());
    jagged.stackedValues().forEach(this::exts);
    basefold(jagged.basefold());
    blocks.forEach(block -> element(block.rows()));
    jagged.tensorCommitments().forEach(this::digest);
    ext(jagged.denseValue());
  }

  private void basefold(BasefoldProof basefold) {
    basefold.rounds().forEach(round -> exts(List.of(round.atZero(), round.atOne())));
    basefold.rounds().forEach(round -> digest(round.commitment()));
    basefold.columnOpenings().forEach(this::opening);
    basefold.roundOpenings().forEach(this::opening);
    ext(basefold.finalValue());
    element(basefold.queryWitness());
    element(basefold.batchWitness());
  }

  private void opening(MerkleOpening opening) {
    opening.leaves().forEach(this::elements);
    opening.paths().forEach(this::elements);
    digest(opening.root());
  }

  private void elements(int[] values) {
    for (int value : values) {
      element(value);
    }
  }

  /** From the highest. */
  private void bits(int number, int count) {
    for (int bit = count - 1; bit >= 0; bit--) {
      element(number >> bit & 1);
    }
  }

  private void exts(List<Ext> values) {
    values.forEach(this::ext);
  }

  private void ext(Ext value) {
    put(value.c0(), value.c1(), value.c2(), value.c3());
  }

  private void put(int a, int b, int c, int d) {
    if (length == words.length) {
      words = Arrays.copyOf(words, 2 * length);
    }
    words[length++] = a;
    words[length++] = b;
    words[length++] = c;
    words[length++] = d;
  }
}
