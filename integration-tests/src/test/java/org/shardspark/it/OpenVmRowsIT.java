package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.bridge.BridgeKey;
import org.shardspark.internal.bridge.GuestFile;
import org.shardspark.internal.bridge.Invocation;
import org.shardspark.internal.bridge.VmConfig;
import org.shardspark.internal.check.CheckReport;
import org.shardspark.internal.check.ShardChecker;
import org.shardspark.internal.testing.Cells;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.openvm.OpenVm;
import org.shardspark.internal.system.Assembler;
import org.shardspark.internal.system.BridgeProgram;
import org.shardspark.internal.trace.RecordedWitness;
import org.shardspark.internal.trace.Witness;

/**
 * Every cell of a recorded segment is the one that OpenVM's own chips give, as {@code export} has
 * them. Both take the memory's tables from our own code, so the constraints must hold as well.
 */
class OpenVmRowsIT {
  private final OpenVmBridge bridge = OpenVmBridge.orSkip();

  @TempDir Path work;

  @Test
  void everyInstructionInSeveralSegments() throws IOException {
    Path elf = work.resolve("guest.elf");
    Path source =
        Commands.ROOT.resolve("integration-tests/src/test/resources/openvm/instructions.s");
    Commands.program(
            Path.of("riscv64-unknown-elf-gcc"),
            List.of("-march=rv32im", "-mabi=ilp32", "-mno-relax", "-nostdlib", "-static"),
            List.of("-Wl,-Ttext=0x1000,-Tdata=0x8000,-N,--no-warn-rwx-segments", source, "-o", elf))
        .expect(0);
    Path config =
        Files.writeString(
            work.resolve("openvm.toml"),
            "[app_vm_config.rv32i]\n[app_vm_config.rv32m]\n[app_vm_config.io]\n[app_vm_config.keccak]\n");

    assertThat(compare(elf, config, 19, 200)).hasSizeGreaterThan(1).allMatch(count -> count > 12);
  }

  /** {@code -Dopenvm.elf} and {@code -Dopenvm.config} name any guest that has no input. */
  @Test
  @EnabledIfSystemProperty(named = "openvm.elf", matches = ".+")
  void theGuestThatIsNamed() {
    Path elf = Commands.ROOT.resolve(System.getProperty("openvm.elf"));
    Path config = Commands.ROOT.resolve(System.getProperty("openvm.config"));

    assertThat(compare(elf, config, 21, 3000)).isNotEmpty();
  }

  /** Returns how many tables each segment has from row programs. */
  private List<Long> compare(Path elf, Path config, int logStackingHeight, int mebibytes) {
    Batch batch = export(elf, config, logStackingHeight, mebibytes);
    // The job counts 40 bytes for a cell.
    var sizes = new BridgeProgram.Sizes(mebibytes / 5 * (1 << 17), logStackingHeight);
    BridgeKey key = new BridgeKey(bridge.program(), OpenVm.SYSTEM.label(), "", sizes, 0);
    Assembler assembler = batch.keyedMachine().assembler().orElseThrow();
    ShardChecker checker =
        batch.keyedMachine().checker(batch.readPreprocessed(ByteBuffer::allocate));
    List<Long> recorded = new ArrayList<>();
    try (Bridge process = Bridge.start(key, named(elf), VmConfig.read(named(config)));
        Backend backend = OpenVmBridge.device(work)) {
      for (byte[] checkpoint : checkpoints(process)) {
        int shard = recorded.size();
        Witness witness =
            process
                .record("guest", checkpoint)
                .read(Field.BABY_BEAR, assembler, ByteBuffer::allocate);
        try (Cells cells = new Cells(backend, Field.BABY_BEAR, witness)) {
          cells.assertEqualTo(batch.readShard(shard, ByteBuffer::allocate));
        }
        CheckReport report = checker.check(backend, shard, witness);
        assertThat(report.valid()).as(report::text).isTrue();
        recorded.add(
            witness.tables().stream().filter(RecordedWitness.Recorded.class::isInstance).count());
      }
    }
    assertThat(recorded).hasSize(batch.shardCount());
    return recorded;
  }

  private Batch export(Path elf, Path config, int logStackingHeight, int mebibytes) {
    Path batch = work.resolve("batch");
    Commands.program(
            bridge.program(),
            List.of("export", "--elf", elf, "--config", config, "--out", batch),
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

  private static GuestFile named(Path file) {
    String name = file.getFileName().toString();
    return new GuestFile(new LocalFolder(file.getParent()), name, name);
  }
}
