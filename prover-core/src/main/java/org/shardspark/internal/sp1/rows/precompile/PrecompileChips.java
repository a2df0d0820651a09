package org.shardspark.internal.sp1.rows.precompile;

import java.util.List;
import java.util.stream.Stream;
import org.shardspark.internal.sp1.rows.precompile.hash.KeccakChips;
import org.shardspark.internal.sp1.rows.precompile.hash.Poseidon2Chip;
import org.shardspark.internal.sp1.rows.precompile.hash.ShaCompressChips;
import org.shardspark.internal.sp1.rows.precompile.hash.ShaExtendChips;
import org.shardspark.internal.sp1.rows.precompile.modular.CurveChips;
import org.shardspark.internal.sp1.rows.precompile.modular.TowerChips;
import org.shardspark.internal.sp1.rows.precompile.modular.Uint256Chips;
import org.shardspark.internal.sp1.rows.record.CallChip;

/** The chips of precompiles that have row programs. The bridge fills the others. */
public final class PrecompileChips {
  private PrecompileChips() {}

  public static List<CallChip> all() {
    return Stream.of(
            KeccakChips.all(),
            ShaExtendChips.all(),
            ShaCompressChips.all(),
            List.of(Poseidon2Chip.of()),
            CurveChips.all(),
            TowerChips.all(),
            Uint256Chips.all())
        .flatMap(List::stream)
        .toList();
  }
}
