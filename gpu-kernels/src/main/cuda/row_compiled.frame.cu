// The frame of a compiled piece of a row program. It is built to PTX; at run time `RowPtx` puts the
// piece's code in the place of the marker, and the driver compiles the result.
#include "row_range.cuh"

// The generated code reads the registers that are named here.
KERNEL __launch_bounds__(256) fill_rows(RowRange rows, u32 first_column, u32 first_word) {
  u32 row = rows.row();
  if (row >= rows.end_row) return;
  const u64* record = rows.record(row);
  asm volatile(R"({
      .reg .b64 record, words, tables, cells;
      .reg .b32 record_words, height, row;
      mov.b64 record, %0;
      mov.b64 words, %1;
      mov.b64 tables, %2;
      mov.b64 cells, %3;
      mov.b32 record_words, %4;
      mov.b32 height, %5;
      mov.b32 row, %6;
      // GENERATED
      })" ::"l"(__cvta_generic_to_global(record)),
               "l"(__cvta_generic_to_global(record + first_word)),
               "l"(__cvta_generic_to_global(rows.shared)),
               "l"(__cvta_generic_to_global(rows.cell(row, first_column))), "r"(rows.record_words),
               "r"(rows.height), "r"(row)
               : "memory");
}
