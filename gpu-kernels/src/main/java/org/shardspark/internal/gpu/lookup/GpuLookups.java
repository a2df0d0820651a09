package org.shardspark.internal.gpu.lookup;

import java.util.ArrayList;
import java.util.List;
import org.shardspark.internal.backend.device.ColumnView;
import org.shardspark.internal.backend.device.Span;
import org.shardspark.internal.backend.device.Tables;
import org.shardspark.internal.backend.lookup.LookupCircuit;
import org.shardspark.internal.backend.lookup.LookupFraction;
import org.shardspark.internal.backend.lookup.LookupOperations;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.gpu.device.Gpu;

/** LogUp-GKR's circuits on a card. */
public record GpuLookups(Gpu gpu, boolean lean) implements LookupOperations {
  @Override
  public LookupCircuit circuit(Tables tables, List<LookupFraction> fractions, int logRows) {
    List<Layouts.Run> runs = new ArrayList<>();
    for (Span span : LookupFraction.byTable(fractions)) {
      int height = tables.tables().get(fractions.get(span.start()).table()).height();
      runs.add(new Layouts.Run(span.length(), Bits.shiftCeiling(height, 1)));
    }
    return new GpuLookupCircuit(
        gpu, LookupForms.ofTables(gpu, tables, fractions), runs, logRows, lean);
  }

  @Override
  public LookupCircuit joinedCircuit(
      List<List<ColumnView>> tables, List<LookupFraction> fractions, int logRows) {
    int rows = fractions.stream().mapToInt(each -> tables.get(each.table()).get(0).height()).sum();
    List<Layouts.Run> pieces =
        List.of(new Layouts.Run(Bits.shiftCeiling(rows, logRows), 1 << (logRows - 1)));
    return new GpuLookupCircuit(
        gpu, LookupForms.joined(gpu, tables, fractions, logRows), pieces, logRows, lean);
  }
}
