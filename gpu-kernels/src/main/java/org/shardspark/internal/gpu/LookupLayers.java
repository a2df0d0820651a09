package org.shardspark.internal.gpu;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.shardspark.internal.air.Affine;
import org.shardspark.internal.backend.Fractions;
import org.shardspark.internal.backend.LookupFraction;
import org.shardspark.internal.backend.Resource;
import org.shardspark.internal.backend.Tables;
import org.shardspark.internal.cuda.Buffer;
import org.shardspark.internal.cuda.Montgomery;
import org.shardspark.internal.cuda.Struct;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.field.ExtVector;

/**
 * The layouts of {@code lookup_layers.cuh}. Level s is the bottom layer halved s times, whether by
 * adding fractions or by folding.
 */
final class LookupLayers implements Resource {
  private static final int LOG_QUAD = 2;
  private static final int PLANES = 2 * Ext.DEGREE;
  private static final int QUAD_BYTES = (PLANES * Integer.BYTES) << LOG_QUAD;
  private static final int SEGMENT_BYTES = 16;
  private static final int TERM_BYTES = 32;

  /** The lookups of one table that has rows. */
  private record Segment(int height, int firstLookup, int lookups) {
    int quads(int level) {
      return Bits.shiftCeiling(height, level + LOG_QUAD);
    }
  }

  /**
   * A {@code StoredLayer}, or the {@code BottomLayer} at level 0.
   *
   * @param contents its planes, or the lookups' forms
   */
  record Layer(int level, int quads, Struct layout, Buffer contents) implements Resource {
    boolean isBottom() {
      return level == 0;
    }

    Struct parameter() {
      return new Struct().member(layout).pointer(contents);
    }

    @Override
    public void close() {
      contents.close();
    }
  }

  private final Gpu gpu;
  private final int lookups;
  private final List<Segment> segments = new ArrayList<>();
  private final int[] quads;
  private final Buffer segmentTables;
  private final Buffer terms;
  private final Layer bottom;

  LookupLayers(Gpu gpu, Tables tables, List<LookupFraction> fractions, int logRows) {
    this.gpu = gpu;
    this.lookups = fractions.size();
    this.quads = new int[logRows];
    findSegments(tables, fractions);
    this.segmentTables = gpu.upload(layOutLevels());
    int termCount = fractions.stream().mapToInt(LookupLayers::termCount).sum();
    this.terms = gpu.arena().allocate((long) termCount * TERM_BYTES);
    this.bottom = layer(0, gpu.upload(describeForms(tables, fractions)));
  }

  int topLevel() {
    return quads.length - 1;
  }

  Layer bottom() {
    return bottom;
  }

  Layer allocate(int level) {
    return layer(level, gpu.arena().allocate((long) quads[level] * QUAD_BYTES));
  }

  int mostQuadsOfALookup(int level) {
    return segments.stream().mapToInt(segment -> segment.quads(level)).max().orElse(0);
  }

  /** The first two fractions of each lookup's only quad. */
  Fractions read(Layer top) {
    int[] cells =
        gpu.queue().read(top.contents().address(), top.quads() * QUAD_BYTES / Integer.BYTES);
    ExtVector numerators = new ExtVector(gpu.field(), 2 * lookups);
    ExtVector denominators = new ExtVector(gpu.field(), 2 * lookups);
    for (int entry = 0; entry < 2 * lookups; entry++) {
      denominators.put(entry, gpu.field().one());
    }
    int plane = top.quads() << LOG_QUAD;
    int quad = 0;
    for (Segment segment : segments) {
      for (int lookup = 0; lookup < segment.lookups(); lookup++, quad++) {
        for (int i = 0; i < 2; i++) {
          int cell = (quad << LOG_QUAD) + i;
          int entry = 2 * (segment.firstLookup() + lookup) + i;
          numerators.put(entry, gather(cells, cell, plane));
          denominators.put(entry, gather(cells, Ext.DEGREE * plane + cell, plane));
        }
      }
    }
    return new Fractions(numerators, denominators);
  }

  @Override
  public void close() {
    bottom.close();
    terms.close();
    segmentTables.close();
  }

  private Layer layer(int level, Buffer contents) {
    long table = segmentTables.address() + (long) level * segments.size() * SEGMENT_BYTES;
    return new Layer(
        level,
        quads[level],
        new Struct().pointer(table).u32(segments.size()).u32(quads[level]),
        contents);
  }

  private void findSegments(Tables tables, List<LookupFraction> fractions) {
    for (int first = 0, end = 0; first < lookups; first = end) {
      int table = fractions.get(first).table();
      while (end < lookups && fractions.get(end).table() == table) {
        end++;
      }
      int height = tables.tables().get(table).height();
      if (height > 0) {
        segments.add(new Segment(height, first, end - first));
      }
    }
  }

  private Struct layOutLevels() {
    Struct table = new Struct();
    for (int level = 0; level < quads.length; level++) {
      for (Segment segment : segments) {
        table
            .u32(quads[level])
            .u32(segment.quads(level))
            .u32(segment.firstLookup())
            .u32(segment.lookups());
        quads[level] =
            Math.toIntExact(quads[level] + (long) segment.quads(level) * segment.lookups());
      }
    }
    return table;
  }

  /** Also uploads the terms that the forms point to. */
  private Struct describeForms(Tables tables, List<LookupFraction> fractions) {
    Struct forms = new Struct();
    Struct allTerms = new Struct();
    for (LookupFraction fraction : fractions) {
      Tables.Table table = tables.tables().get(fraction.table());
      Affine numerator = fraction.numerator();
      long offsets = table.height() | table.mainStart();
      offsets |= table.chip().preprocessedWidth() > 0 ? table.preprocessedStart() : 0;
      forms
          .ext(fraction.denominatorConstant())
          .pointer(terms.address() + allTerms.bytes())
          .fp(gpu.field(), numerator.constant())
          .u32(numerator.columns().length)
          .u32(termCount(fraction) - numerator.columns().length)
          .u32(table.height())
          .flag(offsets % (1 << LOG_QUAD) == 0)
          .pad(Struct.EXT_BYTES);
      addTerms(allTerms, fraction, column -> GpuMatrix.columnAddress(tables, table, column));
    }
    gpu.queue().write(terms.address(), allTerms);
    return forms;
  }

  private void addTerms(Struct terms, LookupFraction fraction, IntToLongFunction addressOf) {
    Affine numerator = fraction.numerator();
    for (int i = 0; i < numerator.columns().length; i++) {
      terms
          .ext(gpu.field().ext(numerator.weights()[i]))
          .pointer(addressOf.applyAsLong(numerator.columns()[i]));
    }
    int[] columns = fraction.denominatorColumns();
    for (int i = 0; i < columns.length; i++) {
      terms.ext(fraction.denominatorWeights()[i]).pointer(addressOf.applyAsLong(columns[i]));
    }
    if (columns.length % 2 != 0) {
      terms.ext(gpu.field().zero()).pointer(addressOf.applyAsLong(columns[0]));
    }
    terms.pad(Struct.EXT_BYTES);
  }

  private static int termCount(LookupFraction fraction) {
    return fraction.numerator().columns().length
        + (int) Bits.roundUp(fraction.denominatorColumns().length, 2);
  }

  private Ext gather(int[] cells, int first, int plane) {
    return new Ext(
        gpu.field(),
        Montgomery.toCanonical(gpu.field(), cells[first]),
        Montgomery.toCanonical(gpu.field(), cells[first + plane]),
        Montgomery.toCanonical(gpu.field(), cells[first + 2 * plane]),
        Montgomery.toCanonical(gpu.field(), cells[first + 3 * plane]));
  }
}
