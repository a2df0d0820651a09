package org.shardspark.internal.gpu.rows;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.shardspark.internal.cuda.Buffer;
import org.shardspark.internal.cuda.Kernel;
import org.shardspark.internal.cuda.Mirrors;
import org.shardspark.internal.cuda.Pointer;
import org.shardspark.internal.cuda.StructArray;
import org.shardspark.internal.cuda.StructPointer;
import org.shardspark.internal.cuda.Words;
import org.shardspark.internal.gpu.device.Gpu;
import org.shardspark.internal.rows.compiler.Piece;
import org.shardspark.internal.rows.compiler.Step;

/** Fills one kind of row. Each piece runs as its kernel if that is ready, and else as bytecode. */
final class PieceRunner {
  private static final Kernel<InterpretRows> INTERPRET =
      new Kernel<>("row_interpreter", "interpret_rows", InterpretRows.class);

  @Mirrors("sizeof(row_interpreter::RowStep)")
  private static final int STEP_BYTES = 16;

  private record RowPiece(int firstStep, int endStep, int firstColumn, int firstWord) {}

  private record InterpretRows(RowRange rows, Pointer code, StructPointer<RowPiece> pieces) {}

  private record Lowered(RowPiece place, PieceKernel kernel) {}

  private final Words bytecode = new Words();
  private final List<Lowered> pieces = new ArrayList<>();

  PieceRunner(List<Piece> code, Function<Piece, PieceKernel> kernels) {
    for (Piece piece : code) {
      int first = bytecode.bytes() / STEP_BYTES;
      piece.steps().forEach(this::encode);
      RowPiece place =
          new RowPiece(first, first + piece.steps().size(), piece.firstColumn(), piece.firstWord());
      pieces.add(new Lowered(place, kernels.apply(piece)));
    }
    // The interpreter fetches one step beyond a piece.
    bytecode.u32s(new int[STEP_BYTES / Integer.BYTES]);
  }

  void run(Gpu gpu, RowRange rows) {
    if (rows.count() == 0) {
      return;
    }
    List<RowPiece> interpreted = new ArrayList<>();
    for (Lowered piece : pieces) {
      RowPiece place = piece.place();
      piece
          .kernel()
          .forRows(rows.count())
          .ifPresentOrElse(
              kernel ->
                  gpu.launch(
                      kernel,
                      rows.grid(),
                      new PieceKernel.FillRows(rows, place.firstColumn(), place.firstWord())),
              () -> interpreted.add(place));
    }
    if (!interpreted.isEmpty()) {
      try (Buffer code = gpu.upload(bytecode);
          StructArray<RowPiece> places = gpu.upload(RowPiece.class, interpreted)) {
        gpu.launch(
            INTERPRET,
            rows.grid().withBlocksY(places.size()),
            new InterpretRows(rows, code, places));
      }
    }
  }

  @SuppressWarnings("EnumOrdinal")
  private void encode(Step step) {
    bytecode
        .u32(step.operation().ordinal() | (step.a() << 8) | (step.b() << 16) | (step.c() << 24))
        .u32(Objects.checkIndex(step.target(), 1 << 16) | (step.n() << 16))
        .u64(step.immediate());
  }
}
