package org.shardspark.internal.gpu.zerocheck;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.cuda.Buffer;
import org.shardspark.internal.cuda.Pointer;
import org.shardspark.internal.cuda.StructArray;
import org.shardspark.internal.cuda.StructPointer;
import org.shardspark.internal.cuda.Words;
import org.shardspark.internal.gpu.constraints.ChipPrograms;
import org.shardspark.internal.gpu.constraints.ChunkCompiler;
import org.shardspark.internal.gpu.constraints.ChunkDescriptor;
import org.shardspark.internal.gpu.constraints.ChunkRound;
import org.shardspark.internal.gpu.device.Channel;
import org.shardspark.internal.gpu.device.Gpu;
import org.shardspark.internal.ptx.ChunkShape;
import org.shardspark.internal.ptx.Reading;

/**
 * The chunks of a proof's tables, uploaded once for all rounds. Those of one shape are together.
 */
public final class ChunkTable implements Resource {

  /**
   * The chunks of one shape.
   *
   * @param costly whether its kernel would serve only chips that take long to compile
   * @param first the index of its first chunk
   * @param tables the table of each chunk
   */
  public record Family(
      ChunkShape shape,
      int registers,
      boolean costly,
      int first,
      List<ZerocheckTables.Entry> tables) {
    /** Of each chunk. */
    LongSummaryStatistics items(Items wanted) {
      LongSummaryStatistics items = new LongSummaryStatistics();
      for (ZerocheckTables.Entry table : tables) {
        items.accept(wanted.of(table));
      }
      return items;
    }
  }

  private record Member(int chip, ChipPrograms.Part part) {}

  private final List<Family> families = new ArrayList<>();
  private final Buffer code;
  private final StructArray<ChunkDescriptor> chunks;

  public ChunkTable(Gpu gpu, List<ZerocheckTables.Entry> tables) {
    Collection<List<Member>> groups = byShape(tables);
    Words allCode = new Words();
    groups.forEach(group -> group.forEach(member -> allCode.u32s(member.part().bytecode())));
    this.code = gpu.upload(allCode);
    List<ChunkDescriptor> descriptors = new ArrayList<>();
    long address = code.address();
    for (List<Member> group : groups) {
      ChunkShape shape = group.get(0).part().shape();
      List<ZerocheckTables.Entry> own =
          group.stream().map(member -> tables.get(member.chip())).toList();
      families.add(
          new Family(
              shape,
              group.get(0).part().registers(),
              own.stream().allMatch(table -> ChunkCompiler.isCostly(table.program())),
              descriptors.size(),
              own));
      for (Member member : group) {
        descriptors.add(
            new ChunkDescriptor(
                Pointer.at(address), shape.instructions(), shape.asserted().size(), member.chip()));
        address += (long) member.part().bytecode().length * Integer.BYTES;
      }
    }
    this.chunks = gpu.upload(ChunkDescriptor.class, descriptors);
  }

  List<Family> families() {
    return families;
  }

  StructPointer<ChunkDescriptor> descriptors() {
    return chunks;
  }

  /** For a launch that counts chunks from {@code first}. */
  ChunkRound parameter(int first, ZerocheckRound round, Channel.Sums sums) {
    return new ChunkRound(
        chunks.from(first),
        round.layouts(),
        round.publicValues(),
        round.eq(),
        sums,
        round.reading() == Reading.LANES);
  }

  @Override
  public void close() {
    code.close();
    chunks.close();
  }

  private static Collection<List<Member>> byShape(List<ZerocheckTables.Entry> tables) {
    Map<ChunkShape, List<Member>> groups = new LinkedHashMap<>();
    for (int chip = 0; chip < tables.size(); chip++) {
      for (ChipPrograms.Part part : tables.get(chip).program().parts()) {
        groups
            .computeIfAbsent(part.shape(), shape -> new ArrayList<>())
            .add(new Member(chip, part));
      }
    }
    return groups.values();
  }
}
