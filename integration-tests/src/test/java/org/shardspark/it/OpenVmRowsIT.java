package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.LIST;

import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.bridge.Bridge;
import org.shardspark.internal.bridge.BridgeKey;
import org.shardspark.internal.bridge.GuestFile;
import org.shardspark.internal.bridge.Invocation;
import org.shardspark.internal.bridge.VmConfig;
import org.shardspark.internal.check.CheckReport;
import org.shardspark.internal.check.ShardChecker;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.openvm.OpenVm;
import org.shardspark.internal.system.Assembler;
import org.shardspark.internal.system.BridgeProgram;
import org.shardspark.internal.testing.Cells;
import org.shardspark.internal.trace.RecordedWitness;
import org.shardspark.internal.trace.TableShape;
import org.shardspark.internal.trace.Witness;

/**
 * Every cell of a recorded segment is the one that OpenVM's own chips give, as {@code export} has
 * them. Both take the memory's tables from our own code, so the constraints must hold as well.
 */
class OpenVmRowsIT {
  private static final Path EXAMPLES = Commands.ROOT.resolve("examples/openvm-extensions");
  private static final String ANY_INPUT = "keccak.toml";

  private final OpenVmBridge bridge = OpenVmBridge.orSkip();

  @TempDir Path work;

  @Test
  void everyInstructionInSeveralSegments() {
    List<List<String>> recorded = compare("instructions.elf", "keccak.toml", 19, 560);

    assertThat(recorded).hasSizeGreaterThan(1);
    assertThat(recorded.stream().flatMap(List::stream).distinct()).hasSize(14);
  }

  /** The other chips' lookups are counted in the bridge, and the range table of pairs is larger. */
  @Test
  void besideTheChipsOfEveryExtension() {
    assertThat(compare("tour.elf", "tour.toml", 21, 15_000)).singleElement(LIST).isNotEmpty();
  }

  /** Returns the chips that each segment has from row programs. */
  private List<List<String>> compare(
      String elf, String config, int logStackingHeight, int mebibytes) {
    Batch batch = export(elf, config, logStackingHeight, mebibytes);
    // The job counts 40 bytes for a cell.
    var sizes = new BridgeProgram.Sizes(mebibytes / 5 * (1 << 17), logStackingHeight);
    BridgeKey key = new BridgeKey(bridge.program(), OpenVm.SYSTEM.label(), "", sizes, 0);
    Assembler assembler = batch.keyedMachine().assembler().orElseThrow();
    ShardChecker checker =
        batch.keyedMachine().checker(batch.readPreprocessed(ByteBuffer::allocate));
    List<List<String>> recorded = new ArrayList<>();
    try (Bridge process = Bridge.start(key, example(elf), VmConfig.read(example(config)));
        Backend backend = OpenVmBridge.device(work)) {
      process.addInput(example(ANY_INPUT));
      for (byte[] checkpoint : checkpoints(process)) {
        int shard = recorded.size();
        Witness witness = process.record(elf, checkpoint).read(assembler, ByteBuffer::allocate);
        try (Cells cells = new Cells(backend, Field.BABY_BEAR, witness)) {
          cells.assertEqualTo(batch.readShard(shard, ByteBuffer::allocate));
        }
        CheckReport report = checker.check(backend, shard, witness);
        assertThat(report.valid()).as(report::text).isTrue();
        recorded.add(
            witness.tables().stream()
                .filter(RecordedWitness.Recorded.class::isInstance)
                .map(TableShape::chip)
                .toList());
      }
    }
    assertThat(recorded).hasSize(batch.shardCount());
    return recorded;
  }

  private Batch export(String elf, String config, int logStackingHeight, int mebibytes) {
    Path batch = work.resolve("batch");
    Commands.program(
            bridge.program(),
            List.of("export", "--elf", EXAMPLES.resolve(elf), "--config", EXAMPLES.resolve(config)),
            List.of("--stdin", EXAMPLES.resolve(ANY_INPUT), "--out", batch),
            "--log-stacking-height=" + logStackingHeight,
            "--segment-memory=" + mebibytes)
        .expect(0);
    return Batch.open(new LocalFolder(batch));
  }

  private static List<byte[]> checkpoints(Bridge process) {
    List<byte[]> all = new ArrayList<>();
    process.execute(
        new Invocation("guest", null, 1L << 32, 1000, false),
        0,
        new Bridge.Listener() {
          @Override
          public void cut(String kind, int index, InputStream checkpoint, long bytes) {
            all.add(Uncheck.get(checkpoint::readAllBytes));
          }

          @Override
          public void given(String name, List<Integer> digest, InputStream proof, long bytes) {}

          @Override
          public void printed(String text) {}

          @Override
          public void output(byte[] bytes) {}
        });
    return all;
  }

  private static GuestFile example(String name) {
    return new GuestFile(new LocalFolder(EXAMPLES), name, name);
  }
}
