package org.shardspark.internal.gpu.lookup;

import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.backend.lookup.Fractions;
import org.shardspark.internal.cuda.Buffer;
import org.shardspark.internal.cuda.Mirrors;
import org.shardspark.internal.cuda.Montgomery;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.field.ExtVector;
import org.shardspark.internal.gpu.device.Gpu;

/** One level of some {@link Layouts}, with the memory that it alone holds. */
record Layer(Layouts layouts, int level, LayerSource source, Resource memory) implements Resource {
  @Mirrors("sizeof(Entry) / sizeof(Ext)")
  private static final int VALUES = 4;

  @Mirrors("StoredLayer::BLOCK")
  private static final int BLOCK = 8;

  private static final int SQUARE_VALUES = LayerSource.CORNERS * VALUES;

  static Layer allocate(Gpu gpu, Layouts layouts, int level) {
    LayerSource.Layout layout = layouts.at(level);
    Buffer values = gpu.allocateExts(Bits.roundUp(layout.squares(), BLOCK) * SQUARE_VALUES);
    return new Layer(layouts, level, new LayerSource.Stored(layout, values), values);
  }

  LayerSource.Stored stored() {
    return (LayerSource.Stored) source;
  }

  /** The same squares, one for each lookup, as level 0 of families of those lookups. */
  Layer asFamilies(Layouts families) {
    return new Layer(
        families, 0, new LayerSource.Stored(families.at(0), stored().values()), memory);
  }

  /** The first entry of each lookup's only square. */
  Fractions firstEntries(Gpu gpu) {
    int lookups = source.layout().squares();
    int[] words =
        gpu.queue()
            .read(
                stored().values().address(),
                (int) Bits.roundUp(lookups, BLOCK) * SQUARE_VALUES * Ext.DEGREE);
    ExtVector numerators = new ExtVector(gpu.field(), 2 * lookups);
    ExtVector denominators = new ExtVector(gpu.field(), 2 * lookups);
    for (int fraction = 0; fraction < 2 * lookups; fraction++) {
      int square = fraction / 2;
      int value = BLOCK * (square / BLOCK * SQUARE_VALUES + fraction % 2) + square % BLOCK;
      numerators.put(fraction, Montgomery.toExt(gpu.field(), words, value));
      denominators.put(fraction, Montgomery.toExt(gpu.field(), words, value + 2 * BLOCK));
    }
    return new Fractions(numerators, denominators);
  }

  @Override
  public void close() {
    memory.close();
  }
}
