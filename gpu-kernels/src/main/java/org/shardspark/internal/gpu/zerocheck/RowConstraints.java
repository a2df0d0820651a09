package org.shardspark.internal.gpu.zerocheck;

import java.util.ArrayList;
import java.util.List;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.backend.device.Tables;
import org.shardspark.internal.backend.zerocheck.ViewedTable;
import org.shardspark.internal.backend.zerocheck.ZerocheckOperations;
import org.shardspark.internal.cuda.Buffer;
import org.shardspark.internal.cuda.StructArray;
import org.shardspark.internal.cuda.Words;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.gpu.constraints.ChipLayout;
import org.shardspark.internal.gpu.constraints.ChipPrograms;
import org.shardspark.internal.gpu.constraints.ChunkCompiler;
import org.shardspark.internal.gpu.device.Gpu;
import org.shardspark.internal.gpu.device.GpuMatrix;
import org.shardspark.internal.gpu.device.View;
import org.shardspark.internal.gpu.multilinear.EqTables;
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.ptx.Reading;

/** Constraints on rows that are stored, in the base field. */
record RowConstraints(Gpu gpu, ChipPrograms programs, List<Integer> publicValues) {
  /** As {@link ZerocheckOperations#evaluateConstraints}. */
  public List<Matrix> evaluate(List<ViewedTable> tables) {
    List<Matrix> results = new ArrayList<>();
    List<ZerocheckTables.Entry> entries = new ArrayList<>();
    List<View> views = new ArrayList<>();
    List<Integer> firstViews = new ArrayList<>();
    for (ViewedTable table : tables) {
      GpuMatrix values =
          gpu.allocateMatrix(table.logHeight(), table.chip().air().constraints().size());
      results.add(values);
      entries.add(entry(new Tables.Table(table.chip(), values.height(), 0, 0), 0));
      firstViews.add(views.size());
      if (values.width() > 0) {
        // A constraint that is zero as written has no code.
        gpu.queue().fill(values.address(0), values.cells(), 0);
        table.columns().forEach(column -> views.add(View.of(column)));
      }
    }
    try (ChunkTable chunks = new ChunkTable(gpu, entries);
        StructArray<View> columns = gpu.upload(View.class, views);
        StructArray<Interpreter.Derivation> derivations =
            gpu.upload(Interpreter.Derivation.class, derivations(columns, firstViews, results));
        Buffer values = gpu.uploadCells(publicValues)) {
      new Interpreter(gpu, chunks).derive(derivations, values);
    }
    return results;
  }

  /** As {@link ZerocheckOperations#constraintLaneSums}. */
  public Ext[] laneSums(
      ChunkCompiler compiler, Tables tables, List<Ext[]> weights, int logLanes, Point point) {
    List<ZerocheckTables.Entry> entries = new ArrayList<>();
    Words allWeights = new Words();
    for (int t = 0; t < weights.size(); t++) {
      entries.add(entry(tables.tables().get(t), allWeights.bytes()));
      allWeights.exts(weights.get(t));
    }
    int blocks = entries.stream().mapToInt(entry -> entry.height(logLanes)).max().orElse(0);
    try (ChunkSums chunks = new ChunkSums(gpu, compiler, entries, 1 << logLanes);
        EqTables eq = EqTables.of(gpu, point, blocks);
        Buffer stored = gpu.upload(allWeights);
        StructArray<ChipLayout> layouts =
            gpu.upload(ChipLayout.class, layouts(tables, entries, stored, logLanes));
        Buffer values = gpu.uploadCells(publicValues);
        Launches launches =
            chunks.plan(
                new ZerocheckRound(
                    Reading.LANES,
                    new Items(Items.ALL_ROWS, logLanes),
                    layouts,
                    values,
                    eq.table(0)))) {
      launches.run();
      return gpu.totals(1 << logLanes);
    }
  }

  private ZerocheckTables.Entry entry(Tables.Table table, int weights) {
    return new ZerocheckTables.Entry(table, programs.withoutSweep(table.chip()), weights);
  }

  private static List<Interpreter.Derivation> derivations(
      StructArray<View> views, List<Integer> firstViews, List<Matrix> results) {
    List<Interpreter.Derivation> derivations = new ArrayList<>();
    for (int t = 0; t < results.size(); t++) {
      GpuMatrix values = GpuMatrix.of(results.get(t));
      derivations.add(
          new Interpreter.Derivation(
              views.from(firstViews.get(t)), values.buffer(), values.height()));
    }
    return derivations;
  }

  private static List<ChipLayout> layouts(
      Tables tables, List<ZerocheckTables.Entry> entries, Buffer weights, int logLanes) {
    return entries.stream()
        .map(
            entry ->
                entry.layout(
                    column -> GpuMatrix.columnAddress(tables, entry.table(), column),
                    weights,
                    entry.height(logLanes),
                    entry.height(0)))
        .toList();
  }
}
