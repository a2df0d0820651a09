package org.shardspark.internal.gpu.lookup;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import org.shardspark.internal.air.Affine;
import org.shardspark.internal.backend.device.ColumnView;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.backend.device.Tables;
import org.shardspark.internal.backend.lookup.LookupFraction;
import org.shardspark.internal.backend.scan.ScannedTable;
import org.shardspark.internal.cuda.Aligned;
import org.shardspark.internal.cuda.Fp;
import org.shardspark.internal.cuda.Pointer;
import org.shardspark.internal.cuda.StructArray;
import org.shardspark.internal.cuda.StructPointer;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.gpu.device.Gpu;
import org.shardspark.internal.gpu.device.GpuMatrix;

/**
 * What the bottom layer of {@code lookup_layers.cuh} is computed from.
 *
 * @param layer the bottom layer with some layout
 * @param held what the forms and that layer point to
 */
public record LookupForms(
    StructArray<Form> forms,
    Function<LayerSource.Layout, LayerSource.Bottom> layer,
    List<Resource> held)
    implements Resource {
  private static final int QUAD = 4;

  record Term(Ext weight, Pointer column) {}

  public record Form(
      Ext denominatorConstant,
      StructPointer<Term> terms,
      Fp numeratorConstant,
      int numeratorTerms,
      int denominatorTerms,
      int height,
      boolean aligned) {}

  @Aligned(16)
  record Tier(int firstRow, int logHeight, int firstForm) {}

  /** A table's columns. They are aligned if they start and end on the boundaries of quads. */
  private record Source(int height, boolean aligned, IntToLongFunction addressOf) {}

  static LookupForms ofTables(Gpu gpu, Tables tables, List<LookupFraction> fractions) {
    return upload(gpu, fractions, t -> source(tables, tables.tables().get(t)));
  }

  public static LookupForms ofScan(
      Gpu gpu, List<ScannedTable> tables, List<LookupFraction> fractions) {
    List<Source> sources = tables.stream().map(LookupForms::source).toList();
    return upload(gpu, fractions, sources::get);
  }

  static LookupForms joined(
      Gpu gpu, List<List<ColumnView>> tables, List<LookupFraction> fractions, int logRows) {
    List<Tier> tierTable = new ArrayList<>();
    int rows = 0;
    for (int i = 0, before = 0; i < fractions.size(); i++) {
      ColumnView column = tables.get(fractions.get(i).table()).get(0);
      if (column.height() != before) {
        tierTable.add(new Tier(rows, column.logHeight(), i));
      }
      before = column.height();
      rows += before;
    }
    int lastTier = tierTable.size();
    tierTable.add(new Tier(rows, 0, 0));
    StructArray<Tier> tiers = gpu.upload(Tier.class, tierTable);
    LookupForms plain = upload(gpu, fractions, t -> source(tables.get(t)));
    return new LookupForms(
        plain.forms(),
        layout -> new LayerSource.Bottom(layout, plain.forms(), tiers, lastTier, logRows),
        List.of(plain, tiers));
  }

  @Override
  public void close() {
    forms.close();
    held.forEach(Resource::close);
  }

  private static Source source(Tables tables, Tables.Table table) {
    long offsets = table.height() | table.mainStart();
    offsets |= table.chip().preprocessedWidth() > 0 ? table.preprocessedStart() : 0;
    return new Source(
        table.height(),
        offsets % QUAD == 0,
        column -> GpuMatrix.columnAddress(tables, table, column));
  }

  private static Source source(List<ColumnView> columns) {
    return new Source(
        columns.get(0).height(), true, column -> GpuMatrix.address(columns.get(column)));
  }

  private static Source source(ScannedTable table) {
    List<ColumnView> columns = table.columns();
    return new Source(
        table.height(),
        table.height() % QUAD == 0 && columns.stream().allMatch(view -> view.start() % QUAD == 0),
        column -> GpuMatrix.address(columns.get(column)));
  }

  private static LookupForms upload(
      Gpu gpu, List<LookupFraction> fractions, IntFunction<Source> tables) {
    List<Term> allTerms = new ArrayList<>();
    fractions.forEach(each -> addTerms(allTerms, each, tables.apply(each.table()).addressOf()));
    StructArray<Term> terms = gpu.upload(Term.class, allTerms);
    List<Form> allForms = new ArrayList<>();
    int firstTerm = 0;
    for (LookupFraction fraction : fractions) {
      Source table = tables.apply(fraction.table());
      Affine numerator = fraction.numerator();
      allForms.add(
          new Form(
              fraction.denominatorConstant(),
              terms.from(firstTerm),
              Fp.of(gpu.field(), numerator.constant()),
              numerator.columns().length,
              termCount(fraction) - numerator.columns().length,
              table.height(),
              table.aligned()));
      firstTerm += termCount(fraction);
    }
    StructArray<Form> forms = gpu.upload(Form.class, allForms);
    return new LookupForms(
        forms,
        layout -> new LayerSource.Bottom(layout, forms, () -> 0, 0, Integer.SIZE - 1),
        List.of(terms));
  }

  private static void addTerms(
      List<Term> terms, LookupFraction fraction, IntToLongFunction addressOf) {
    Field field = fraction.denominatorConstant().field();
    IntFunction<Pointer> column = index -> Pointer.at(addressOf.applyAsLong(index));
    Affine numerator = fraction.numerator();
    for (int i = 0; i < numerator.columns().length; i++) {
      terms.add(new Term(field.ext(numerator.weights()[i]), column.apply(numerator.columns()[i])));
    }
    int[] columns = fraction.denominatorColumns();
    for (int i = 0; i < columns.length; i++) {
      terms.add(new Term(fraction.denominatorWeights()[i], column.apply(columns[i])));
    }
    if (columns.length % 2 != 0) {
      terms.add(new Term(field.zero(), column.apply(columns[0])));
    }
  }

  private static int termCount(LookupFraction fraction) {
    return fraction.numerator().columns().length
        + (int) Bits.roundUp(fraction.denominatorColumns().length, 2);
  }
}
