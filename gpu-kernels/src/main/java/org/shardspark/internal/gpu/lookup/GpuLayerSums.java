package org.shardspark.internal.gpu.lookup;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.backend.lookup.Fractions;
import org.shardspark.internal.backend.lookup.LookupCircuit;
import org.shardspark.internal.cuda.Buffer;
import org.shardspark.internal.cuda.Pointer;
import org.shardspark.internal.cuda.Words;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.gpu.device.Channel;
import org.shardspark.internal.gpu.device.Gpu;
import org.shardspark.internal.gpu.multilinear.EqTables;
import org.shardspark.internal.multilinear.Eq;
import org.shardspark.internal.multilinear.Point;

/**
 * The rounds over one layer's rows, and then over the members of its families. A launch sums two
 * rounds, and binds the two before. An odd number of variables gets one more, which is bound to 0.
 */
final class GpuLayerSums implements LookupCircuit.LayerSums {
  @SuppressWarnings("ArrayRecordComponent")
  record Weights(Ext lambda, Ext[] families, Point members, Point rows) {}

  private final Gpu gpu;
  private final Layouts families;
  private final Weights weights;
  private final Ext mu;
  private final EqTables rowEq;

  /** The families' weights, and the eq tables of the members' point without its last 0, 2, 4, … */
  private final Buffer lookupEq;

  private final List<Pointer> memberEq = new ArrayList<>();
  private Layer layer;
  private int round;

  /** What the launch for this round and the next has summed. */
  private @Nullable SquareSums sums;

  private @Nullable Ext x;
  private LayerSource.@Nullable Binding unbound;

  GpuLayerSums(Gpu gpu, Layer layer, Layouts families, Weights weights) {
    this.gpu = gpu;
    this.layer = layer;
    this.families = families;
    this.weights = weights;
    this.mu = weights.lambda().inverse();
    Point rows = weights.rows();
    this.rowEq = EqTables.ofSquares(gpu, rows, layer.layouts().mostSquaresOfALookup(layer.level()));
    Words tables = new Words().exts(weights.families());
    List<Integer> starts = new ArrayList<>();
    for (int bound = 0; bound <= weights.members().dimension(); bound += 2) {
      starts.add(tables.bytes());
      tables.exts(Eq.table(weights.members().withoutLast(bound)));
    }
    this.lookupEq = gpu.upload(tables);
    starts.forEach(start -> memberEq.add(lookupEq.plus(start)));
  }

  @Override
  public Ext[] sums() {
    Ext[] overLambda;
    if (x != null) {
      overLambda = Objects.requireNonNull(sums).withX(x);
    } else {
      sums = sumSquares();
      overLambda =
          sums.overY(
              isOverRows()
                  ? weights.rows().forBit(round + 1)
                  : weights.members().forBit(memberRound() + 1));
    }
    return new Ext[] {overLambda[0].times(weights.lambda()), overLambda[1].times(weights.lambda())};
  }

  @Override
  public void bind(Ext challenge) {
    round++;
    if (x != null) {
      unbound = LayerSource.Binding.of(x, challenge);
      x = null;
    } else if (round == weights.rows().dimension()) {
      unbound = LayerSource.Binding.of(challenge, gpu.field().zero());
    } else {
      x = challenge;
    }
  }

  @Override
  public Fractions remaining() {
    if (unbound != null) {
      fold(
          unbound,
          new LayerSource.Rounds(mu, lookupEq, lookupEq, 0, lookupEq, gpu.channel().noMailbox()));
    }
    return layer.firstEntries(gpu);
  }

  @Override
  public void close() {
    List.of(layer, rowEq, lookupEq).forEach(Resource::close);
  }

  private SquareSums sumSquares() {
    if (layer.source().layout().tiles() == 0) {
      return SquareSums.of(gpu.field().zeros(SquareSums.SLOTS));
    }
    if (unbound == null) {
      layer.source().sum(gpu, rounds());
    } else {
      if (memberRound() == 0) {
        layer = layer.asFamilies(families);
      }
      fold(unbound, rounds());
    }
    return SquareSums.of(gpu.channel().collect(SquareSums.SLOTS));
  }

  private void fold(LayerSource.Binding binding, LayerSource.Rounds rounds) {
    Layer folded = Layer.allocate(gpu, layer.layouts(), layer.level() + 2);
    layer.source().fold(gpu, rounds, binding, folded.stored());
    layer.close();
    layer = folded;
    unbound = null;
  }

  /**
   * Once the rows are bound, a family is a lookup, whose only member weighs the last table's one.
   */
  private LayerSource.Rounds rounds() {
    Channel.Mailbox mailbox = gpu.channel().mailbox();
    return isOverRows()
        ? new LayerSource.Rounds(
            mu,
            lookupEq,
            memberEq.get(0),
            weights.members().dimension(),
            rowEq.table(round / 2),
            mailbox)
        : new LayerSource.Rounds(
            mu,
            lookupEq,
            memberEq.get(memberEq.size() - 1),
            0,
            memberEq.get(1 + memberRound() / 2),
            mailbox);
  }

  private boolean isOverRows() {
    return memberRound() < 0;
  }

  private int memberRound() {
    return round - weights.rows().dimension();
  }
}
