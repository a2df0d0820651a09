package org.shardspark.internal.transcript;

import java.util.ArrayList;
import java.util.List;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Hashing;
import org.shardspark.internal.hash.Poseidon2;
import org.shardspark.internal.multilinear.Point;

/** The Fiat-Shamir transcript: a duplex sponge over a {@link Hashing}. */
public final class Challenger {
  /** Sees every word that enters or leaves, so that two transcripts can be compared. */
  @FunctionalInterface
  public interface Listener {
    void word(boolean sampled, int value);
  }

  private final Hashing hashing;
  private final int[] state;
  private final Listener listener;

  /** Observed words that have overwritten the first lanes since the last permutation. */
  private int queued;

  /** Elements not yet sampled since the last permutation. */
  private int available;

  /** With the field's own {@link Poseidon2}. */
  public Challenger(Field field) {
    this(Poseidon2.of(field));
  }

  public Challenger(Hashing hashing) {
    this(hashing, (sampled, value) -> {});
  }

  public Challenger(Hashing hashing, Listener listener) {
    this.hashing = hashing;
    this.state = hashing.zeroState();
    this.listener = listener;
  }

  public Hashing hashing() {
    return hashing;
  }

  public void observe(int value) {
    listener.word(false, value);
    available = 0;
    hashing.absorb(state, queued++, value);
    if (queued == hashing.rate()) {
      duplex();
    }
  }

  public void observe(Ext value) {
    for (int i = 0; i < Ext.DEGREE; i++) {
      observe(value.coefficient(i));
    }
  }

  public void observe(Digest digest) {
    for (int element : hashing.elements(digest)) {
      observe(element);
    }
  }

  public void observeAll(List<Ext> values) {
    values.forEach(this::observe);
  }

  public void observeWithLength(List<Ext> values) {
    observe(values.size());
    observeAll(values);
  }

  public int sampleBase() {
    if (available == 0) {
      duplex();
    }
    int value = hashing.sample(state, --available);
    listener.word(true, value);
    return value;
  }

  public Ext sample() {
    return new Ext(hashing.field(), sampleBase(), sampleBase(), sampleBase(), sampleBase());
  }

  public Point samplePoint(int dimension) {
    List<Ext> coordinates = new ArrayList<>(dimension);
    for (int i = 0; i < dimension; i++) {
      coordinates.add(sample());
    }
    return new Point(hashing.field(), coordinates);
  }

  public int sampleBits(int bits) {
    return sampleBase() & ((1 << bits) - 1);
  }

  /** Observes a grinding witness and consumes the sample that it must make zero. */
  public boolean checkWitness(int bits, int witness) {
    observe(witness);
    return sampleBits(bits) == 0;
  }

  /** What a search for the witness that {@link #checkWitness} accepts next needs to know. */
  public GrindingPuzzle puzzle(int bits) {
    return new GrindingPuzzle(hashing, state.clone(), queued, bits);
  }

  private void duplex() {
    hashing.permute(state);
    queued = 0;
    available = Hashing.SAMPLES;
  }
}
