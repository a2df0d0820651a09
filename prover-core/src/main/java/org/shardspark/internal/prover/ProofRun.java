package org.shardspark.internal.prover;

import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.backend.device.RoundSums;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.hash.Hashing;
import org.shardspark.internal.sumcheck.Summand;
import org.shardspark.internal.transcript.Challenger;

/** What the stages of one proof share. P is the system's parameters. */
public final class ProofRun<P> {
  public final Hashing hashing;
  public final Workspace workspace;
  public final P parameters;
  public final Challenger challenger;

  private final Iterator<Integer> witnesses;
  private final Map<Stage, Duration> times = new EnumMap<>(Stage.class);

  public ProofRun(Hashing hashing, Workspace workspace, P parameters, ProofOptions options) {
    this.hashing = hashing;
    this.workspace = workspace;
    this.parameters = parameters;
    this.challenger = new Challenger(hashing, options.listener());

    this.witnesses = options.witnesses().iterator();
  }

  /** Times a stage, and names it in a failure of the device. */
  public <T> T stage(Stage stage, Supplier<T> work) {
    long start = System.nanoTime();
    try {
      T result = work.get();
      workspace.finish();
      times.put(stage, Duration.ofNanos(System.nanoTime() - start));
      return result;
    } catch (DeviceException e) {
      throw e.in("stage " + stage.label());
    }
  }

  public Map<Stage, Duration> times() {
    return Collections.unmodifiableMap(times);
  }

  /** Names a place within a stage in a failure of the device. */
  public <T> T at(String place, Supplier<T> work) {
    try {
      return work.get();
    } catch (DeviceException e) {
      throw e.in(place);
    }
  }

  /** For a witness that is not ground, and is zero. */
  public int skipWitness() {
    return witnesses.hasNext() ? witnesses.next() : 0;
  }

  public int grind(int bits) {
    int witness =
        witnesses.hasNext() ? witnesses.next() : workspace.merkle().grind(challenger.puzzle(bits));
    if (!challenger.checkWitness(bits, witness)) {
      throw new DeviceException("the grinding witness " + witness + " is wrong", false, null);
    }
    return witness;
  }

  /** A back end's rounds as a summand; {@code adjust} is applied to each of a round's totals. */
  public Summand summand(RoundSums rounds, UnaryOperator<Ext> adjust) {
    return new Summand() {
      private int round;

      @Override
      public Ext[] sums() {
        try {
          Ext[] totals = rounds.sums();
          Ext[] adjusted = new Ext[totals.length];
          Arrays.setAll(adjusted, i -> adjust.apply(totals[i]));
          return adjusted;
        } catch (DeviceException e) {
          throw e.in("round " + round);
        }
      }

      @Override
      public void bind(Ext challenge) {
        rounds.bind(challenge);
        round++;
      }
    };
  }
}
