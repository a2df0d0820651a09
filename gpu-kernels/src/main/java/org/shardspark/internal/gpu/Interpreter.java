package org.shardspark.internal.gpu;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.shardspark.internal.backend.Resource;
import org.shardspark.internal.backend.Share;
import org.shardspark.internal.compiler.Chunk;
import org.shardspark.internal.cuda.Buffer;
import org.shardspark.internal.cuda.Grid;
import org.shardspark.internal.cuda.Kernel;
import org.shardspark.internal.cuda.Struct;
import org.shardspark.internal.field.Bits;

/** Launches the zerocheck's interpreter: once for each register tier, over all chips' chunks. */
final class Interpreter implements Resource {
  static final List<Integer> TIERS = List.of(32, 64, 128, 256, 512, 1024);

  private static final int TASK_BYTES = 2 * Integer.BYTES;

  /** Enough tasks to balance the card; with more, each gets more pairs instead. */
  private static final int TASKS_PER_MULTIPROCESSOR = 128;

  /**
   * @param index in the table of chunks
   */
  private record Member(int index, ZerocheckTables.Entry table) {}

  private record Tier(Kernel base, Kernel extension, List<Member> members) {
    Tier(int registers) {
      this(
          new Kernel("zerocheck_interpreter", "interpret_base_" + registers),
          new Kernel("zerocheck_interpreter", "interpret_ext_" + registers),
          new ArrayList<>());
    }
  }

  private final Gpu gpu;
  private final int degree;
  private final Map<Integer, Tier> tiers = new TreeMap<>();
  private final Buffer code;
  private final Buffer chunks;

  /** Chunks are uploaded here, once for all rounds. */
  Interpreter(Gpu gpu, List<ZerocheckTables.Entry> tables, int degree) {
    this.gpu = gpu;
    this.degree = degree;
    Struct allCode = new Struct();
    tables.forEach(table -> table.program().bytecode().forEach(allCode::u32s));
    this.code = gpu.upload(allCode);
    Struct descriptors = new Struct();
    long address = code.address();
    int index = 0;
    for (int chip = 0; chip < tables.size(); chip++) {
      for (Chunk chunk : tables.get(chip).program().chunks()) {
        tiers
            .computeIfAbsent(tierOf(chunk), Tier::new)
            .members()
            .add(new Member(index++, tables.get(chip)));
        descriptors
            .pointer(address)
            .u32(chunk.code().length)
            .u32(chunk.assertions().size())
            .u32(chip);
        address += (long) Long.BYTES * (chunk.code().length + chunk.assertions().size());
      }
    }
    this.chunks = gpu.upload(descriptors.pad(Long.BYTES));
  }

  /** Adds the constraints' sums at X = 0, 2, 3, … to slots 2, 3, 4, …. */
  void sum(ZerocheckRound round, Share share) {
    for (Tier tier : tiers.values()) {
      int pairsPerTask = pairsPerTask(tier, round.index());
      Struct dispatch = new Struct();
      for (Member member : tier.members()) {
        for (int pair = 0; pair < member.table().pairs(round.index()); pair += pairsPerTask) {
          dispatch.u32(member.index()).u32(pair);
        }
      }
      Grid grid = new Grid(dispatch.bytes() / TASK_BYTES, 1, Grid.WARP, degree);
      try (Buffer tasks = gpu.upload(dispatch)) {
        gpu.launch(
            round.index() == 0 ? tier.base() : tier.extension(),
            grid,
            new Struct()
                .pointer(tasks)
                .pointer(chunks)
                .pointer(round.layouts())
                .pointer(round.publicValues())
                .pointer(round.eq())
                .member(gpu.channel().sums(grid, share))
                .u32(pairsPerTask)
                .pad(Long.BYTES));
      }
    }
  }

  @Override
  public void close() {
    code.close();
    chunks.close();
  }

  private int pairsPerTask(Tier tier, int round) {
    long pairs = tier.members().stream().mapToLong(member -> member.table().pairs(round)).sum();
    long tasks = (long) TASKS_PER_MULTIPROCESSOR * gpu.context().multiprocessors();
    return (int) Bits.roundUp(1 + pairs / tasks, Grid.WARP);
  }

  private static int tierOf(Chunk chunk) {
    return TIERS.stream().filter(tier -> tier >= chunk.registers()).findFirst().orElseThrow();
  }
}
