package org.shardspark.internal.gpu.lookup;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.backend.lookup.Fractions;
import org.shardspark.internal.backend.lookup.LookupCircuit;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.gpu.device.Gpu;
import org.shardspark.internal.multilinear.Point;

/**
 * Builds the layers above the bottom one, and gives them up from the top as they are proved. A lean
 * proof does not store the second layer either, which halves the memory.
 */
final class GpuLookupCircuit implements LookupCircuit {
  /** The host sums over this many families in less time than a trip to the card takes. */
  private static final int LOG_HOST_FAMILIES = 6;

  /** Families are read from a stored layer, and with fewer rows some sumchecks would have none. */
  private static final int LEAST_LOG_ROWS_OF_FAMILIES = 5;

  private final Gpu gpu;
  private final LookupForms forms;
  private final int logRows;
  private final int logFamily;
  private final Layouts rows;
  private final Layouts families;
  private final Deque<Layer> unproved = new ArrayDeque<>();
  private final Fractions top;

  GpuLookupCircuit(Gpu gpu, LookupForms forms, List<Layouts.Run> runs, int logRows, boolean lean) {
    this.gpu = gpu;
    this.forms = forms;
    this.logRows = logRows;
    // A layer with an odd number of variables is bound to one level past the top.
    this.rows = new Layouts(gpu, runs, logRows + 1);
    int lookups = rows.lookups();
    int excess = Math.max(0, Bits.logCeiling(lookups) - LOG_HOST_FAMILIES);
    this.logFamily = logRows < LEAST_LOG_ROWS_OF_FAMILIES ? 0 : (int) Bits.roundUp(excess, 2);
    this.families = new Layouts(gpu, familiesOf(lookups, logFamily), logFamily + 3);

    LayerSource.Bottom bottom = forms.layer().apply(rows.at(0));
    unproved.push(new Layer(rows, 0, bottom, () -> {}));
    if (lean && logRows > 2) {
      unproved.push(new Layer(rows, 1, new LayerSource.Second(rows.at(1), bottom), () -> {}));
    }
    while (unproved.size() < logRows) {
      Layer target = Layer.allocate(gpu, rows, unproved.size());
      unproved.element().source().build(gpu, target.stored());
      unproved.push(target);
    }
    try (Layer last = unproved.pop()) {
      this.top = last.firstEntries(gpu);
    }
  }

  @Override
  public Fractions top() {
    return top;
  }

  @Override
  public int logFamily() {
    return logFamily;
  }

  @Override
  public LayerSums nextLayer(Ext lambda, Ext[] weights, Point point) {
    Layer layer = unproved.pop();
    int rowBits = logRows - 1 - layer.level();
    return new GpuLayerSums(
        gpu,
        layer,
        families,
        new GpuLayerSums.Weights(lambda, weights, point.withoutLast(rowBits), point.last(rowBits)));
  }

  @Override
  public void close() {
    unproved.forEach(Layer::close);
    List.of(rows, families, forms).forEach(Resource::close);
  }

  /** A family has a square for each of its lookups. The last may lack some. */
  private static List<Layouts.Run> familiesOf(int lookups, int logFamily) {
    return Stream.of(
            new Layouts.Run(lookups >> logFamily, LayerSource.CORNERS << logFamily),
            new Layouts.Run(1, LayerSource.CORNERS * (lookups % (1 << logFamily))))
        .filter(run -> run.lookups() > 0 && run.entries() > 0)
        .toList();
  }
}
