package org.shardspark.internal.gpu.rows;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.cuda.Kernel;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.gpu.jit.KernelCompiler;
import org.shardspark.internal.gpu.jit.KernelSource;
import org.shardspark.internal.ptx.RowPtx;
import org.shardspark.internal.rows.compiler.Step;

/**
 * The kernel of all pieces with the same steps. It is ordered once they have filled enough rows.
 */
final class PieceKernel {
  private static final Kernel<FillRows> FRAME =
      new Kernel<>("row_compiled", "fill_rows", FillRows.class);

  /** The driver's time grows faster than the code. */
  private static final int MAX_STEPS = 2048;

  /** Each takes two of a thread's 255 machine registers. */
  private static final int MAX_REGISTERS = 112;

  record FillRows(RowRange rows, int firstColumn, int firstWord) {}

  record Shape(Field field, int registers, List<Step> steps) {}

  private final Shape shape;
  private final KernelCompiler compiler;
  private long rowsUntilOrder;
  private @Nullable CompletableFuture<Optional<Kernel<FillRows>>> order;

  PieceKernel(Shape shape, KernelCompiler compiler, long leastRows) {
    this.shape = shape;
    this.compiler = compiler;
    boolean tooLarge = shape.steps().size() > MAX_STEPS || shape.registers() > MAX_REGISTERS;
    this.rowsUntilOrder = tooLarge ? Long.MAX_VALUE : leastRows;
  }

  /** For a launch over so many rows, if it is ready. */
  synchronized Optional<Kernel<FillRows>> forRows(int rows) {
    rowsUntilOrder -= rows;
    if (order == null && rowsUntilOrder <= 0) {
      order =
          compiler.order(
              new KernelSource<>(
                  FRAME, shape.field(), "", () -> RowPtx.of(shape.field(), shape.steps())));
    }
    return order == null ? Optional.empty() : order.getNow(Optional.empty());
  }
}
