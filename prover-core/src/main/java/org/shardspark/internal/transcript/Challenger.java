package org.shardspark.internal.transcript;

import java.util.ArrayList;
import java.util.List;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Poseidon2;
import org.shardspark.internal.multilinear.Point;

/** The Fiat-Shamir transcript: a duplex sponge over {@link Poseidon2}. */
public final class Challenger {
  /** Sees every word that enters or leaves, so that two transcripts can be compared. */
  @FunctionalInterface
  public interface Listener {
    void word(boolean sampled, int value);
  }

  private final int[] state = new int[Poseidon2.WIDTH];
  private final Field field;
  private final Listener listener;

  /** Observed words that have overwritten the first lanes since the last permutation. */
  private int queued;

  /** Lanes not yet sampled since the last permutation. */
  private int available;

  public Challenger(Field field) {
    this(field, (sampled, value) -> {});
  }

  public Challenger(Field field, Listener listener) {
    this.field = field;
    this.listener = listener;
  }

  public void observe(int value) {
    listener.word(false, value);
    available = 0;
    state[queued++] = value;
    if (queued == Poseidon2.RATE) {
      duplex();
    }
  }

  public void observe(Ext value) {
    for (int i = 0; i < Ext.DEGREE; i++) {
      observe(value.coefficient(i));
    }
  }

  public void observe(Digest digest) {
    for (int i = 0; i < Digest.LENGTH; i++) {
      observe(digest.word(i));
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
    int value = state[--available];
    listener.word(true, value);
    return value;
  }

  public Ext sample() {
    return new Ext(field, sampleBase(), sampleBase(), sampleBase(), sampleBase());
  }

  public Point samplePoint(int dimension) {
    List<Ext> coordinates = new ArrayList<>(dimension);
    for (int i = 0; i < dimension; i++) {
      coordinates.add(sample());
    }
    return new Point(field, coordinates);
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
    return new GrindingPuzzle(field, state.clone(), queued, bits);
  }

  private void duplex() {
    Poseidon2.of(field).permute(state);
    queued = 0;
    available = Poseidon2.RATE;
  }
}
