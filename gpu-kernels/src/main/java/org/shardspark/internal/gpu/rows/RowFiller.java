package org.shardspark.internal.gpu.rows;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.shardspark.internal.cuda.Buffer;
import org.shardspark.internal.cuda.Pointer;
import org.shardspark.internal.cuda.StructArray;
import org.shardspark.internal.cuda.Words;
import org.shardspark.internal.gpu.device.Gpu;
import org.shardspark.internal.gpu.device.GpuMatrix;
import org.shardspark.internal.gpu.jit.KernelCompiler;
import org.shardspark.internal.gpu.jit.WeakMemo;
import org.shardspark.internal.gpu.rows.RowRange.SharedWords;
import org.shardspark.internal.rows.RowProgram;
import org.shardspark.internal.rows.SharedTable;
import org.shardspark.internal.rows.compiler.Piece;
import org.shardspark.internal.rows.compiler.RowCode;
import org.shardspark.internal.trace.RecordedWitness;

/** Copies records to the card a table at a time, and runs their row programs there. */
public final class RowFiller {
  /**
   * A kernel saves a card about 0.2 ns a row, and takes a core about 0.1 s to compile. With 16
   * cores to a card, that pays after this many rows.
   */
  public static final long WORTH_COMPILING = 1 << 25;

  private record Runners(PieceRunner recorded, PieceRunner padding) {}

  private final KernelCompiler compiler;
  private final long leastRows;
  private final WeakMemo<RowProgram, Runners> runners = new WeakMemo<>(this::lower);
  private final Map<PieceKernel.Shape, PieceKernel> kernels = new ConcurrentHashMap<>();

  public RowFiller(KernelCompiler compiler, long leastRows) {
    this.compiler = compiler;
    this.leastRows = leastRows;
  }

  GpuMatrix fill(Gpu gpu, RecordedWitness witness, int logHeight, int logLanes) {
    GpuMatrix matrix = gpu.allocateMatrix(logHeight, witness.stackedColumns(logHeight, logLanes));
    Map<SharedTable, Buffer> shared = new HashMap<>();
    witness.shared().forEach((table, words) -> shared.put(table, upload(gpu, words)));
    long start = 0;
    for (RecordedWitness.Table table : witness.tables()) {
      if (table instanceof RecordedWitness.Recorded recorded) {
        run(gpu, recorded, shared, matrix.pointer(start));
      } else if (table instanceof RecordedWitness.Packed packed) {
        Unpacker.unpack(gpu, packed.trace(), matrix.pointer(start), logLanes);
      } else if (table.cells() > 0) {
        gpu.queue().fill(matrix.address(start), table.cells(), 0);
      }
      start += table.stackedCells(logLanes);
    }
    gpu.queue().fill(matrix.address(start), matrix.cells() - start, 0);
    shared.values().forEach(Buffer::close);
    gpu.queue().finish();
    return matrix;
  }

  private void run(
      Gpu gpu, RecordedWitness.Recorded table, Map<SharedTable, Buffer> shared, Pointer cells) {
    RowProgram program = table.program();
    Runners code = runners.get(program);
    List<Buffer> lists = program.lists().stream().map(list -> upload(gpu, list)).toList();
    List<Buffer> readable =
        new ArrayList<>(program.sharedTables().stream().map(shared::get).toList());
    readable.addAll(lists);
    List<SharedWords> described =
        readable.stream().map(words -> new SharedWords(words, words.bytes() / Long.BYTES)).toList();
    try (Buffer records = upload(gpu, table.records());
        StructArray<SharedWords> tables = gpu.upload(SharedWords.class, described)) {
      int words = program.shape().words();
      int rows = program.shape().rows();
      int height = table.height();
      int end = table.recordedRows();
      code.recorded().run(gpu, new RowRange(records, tables, cells, words, rows, height, 0, end));
      code.padding()
          .run(gpu, new RowRange(records, tables, cells, words, rows, height, end, height));
    }
    lists.forEach(Buffer::close);
  }

  private Runners lower(RowProgram program) {
    RowCode code = RowCode.of(program);
    Function<Piece, PieceKernel> kernelOf =
        piece ->
            kernels.computeIfAbsent(
                new PieceKernel.Shape(program.field(), piece.registers(), piece.steps()),
                shape -> new PieceKernel(shape, compiler, leastRows));
    return new Runners(
        new PieceRunner(code.recorded(), kernelOf), new PieceRunner(code.padding(), kernelOf));
  }

  private static Buffer upload(Gpu gpu, ByteBuffer bytes) {
    Buffer buffer = gpu.arena().allocate(bytes.capacity());
    gpu.queue().write(buffer.address(), bytes.duplicate().clear());
    return buffer;
  }

  private static Buffer upload(Gpu gpu, List<Long> list) {
    Words words = new Words();
    list.forEach(words::u64);
    return gpu.upload(words);
  }
}
