package org.shardspark.internal.sp1.protocol;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.sp1.machine.Stacking;
import org.shardspark.internal.sp1.proof.ChipValues;

/**
 * The columns of the dense vector: the preprocessed ones, then the main ones, each with fillers.
 */
public record JaggedLayout(Stacking preprocessed, Stacking main) {
  public List<Stacking.Block> blocks() {
    return Stream.concat(preprocessed.blocks().stream(), main.blocks().stream()).toList();
  }

  /** Where each column starts, and then where the last one ends. */
  public int[] starts() {
    List<Stacking.Block> blocks = blocks();
    int[] starts = new int[1 + columns(blocks)];
    int column = 0;
    for (Stacking.Block block : blocks) {
      for (int i = 0; i < block.columns(); i++, column++) {
        starts[column + 1] = starts[column] + block.rows();
      }
    }
    return starts;
  }

  /** The value of each column. Fillers are zero. */
  public List<Ext> claims(List<ChipValues> values) {
    List<Ext> claims = new ArrayList<>();
    addClaims(claims, preprocessed, values.stream().map(ChipValues::preprocessed));
    addClaims(claims, main, values.stream().map(ChipValues::main));
    return claims;
  }

  private static void addClaims(List<Ext> claims, Stacking stacking, Stream<List<Ext>> values) {
    int end = claims.size() + columns(stacking.blocks());
    values.forEach(claims::addAll);
    claims.addAll(Collections.nCopies(end - claims.size(), KOALA_BEAR.zero()));
  }

  private static int columns(List<Stacking.Block> blocks) {
    return blocks.stream().mapToInt(Stacking.Block::columns).sum();
  }
}
