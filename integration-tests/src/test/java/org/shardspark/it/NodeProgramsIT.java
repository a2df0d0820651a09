package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.bridge.BridgeKey;
import org.shardspark.internal.check.CheckReport;
import org.shardspark.internal.cpu.CpuBackend;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.prover.ProofOptions;
import org.shardspark.internal.sp1.Sp1;
import org.shardspark.internal.sp1.Sp1KeyedMachine;
import org.shardspark.internal.sp1.compressed.NodeValues;
import org.shardspark.internal.sp1.compressed.RecursionMachines;
import org.shardspark.internal.sp1.compressed.RecursionProof;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.sp1.recursion.CompiledProgram;
import org.shardspark.internal.sp1.recursion.Statements;
import org.shardspark.internal.sp1.testing.StoredCompressed;
import org.shardspark.internal.sp1.wrap.WrapVerifier;
import org.shardspark.internal.system.BridgeProgram;
import org.shardspark.internal.system.JoinedRecursion;
import org.shardspark.internal.system.NodeKind;
import org.shardspark.internal.system.NodeProgram;
import org.shardspark.internal.system.Proof;
import org.shardspark.internal.system.ShardProver;
import org.shardspark.internal.trace.Witness;

/**
 * The recursion programs that the CPU is too slow to prove in every build. It needs SP1's bridge.
 */
class NodeProgramsIT {
  @AutoClose
  private final org.shardspark.internal.bridge.Bridge bridge =
      org.shardspark.internal.bridge.Bridge.start(
          new BridgeKey(
              Bridge.orSkip().program(),
              Sp1.SYSTEM.label(),
              "",
              new BridgeProgram.Sizes(1 << 22, 24),
              0));

  @AutoClose private final Backend cpu = new CpuBackend(Runtime.getRuntime().availableProcessors());

  @Test
  void theWrapsRowsMeetTheirConstraintsAndAChangedProofIsRejected() throws IOException {
    JoinedRecursion recursion =
        (JoinedRecursion)
            Sp1.SYSTEM
                .recursion("", Files.readAllBytes(Commands.EXAMPLE.resolve(FileNames.KEY)))
                .orElseThrow();
    ByteBuffer compiled = compile(Statements.SHRINK);
    CompiledProgram shrink = new CompiledProgram(RecursionMachines.shrink(), compiled.duplicate());
    NodeProgram loaded = recursion.load(Statements.SHRINK, compiled);
    int[] input = recursion.wrap(Statements.SHRINK, StoredCompressed.bytes()).input();
    byte[] shrunk;
    try (ShardProver prover = loaded.openProver(Statements.SHRINK, cpu, ByteBuffer::allocate)) {
      Proof proof =
          prover.prove(shrink.run(input, ByteBuffer::allocate), ProofOptions.DEFAULT).proof();
      shrunk = recursion.encode(Statements.SHRINK, proof, key -> bridge.locate(key).orElseThrow());
    }
    RecursionProof.decode(shrunk).verifyNode(RecursionMachines.shrink());

    Machine machine = WrapVerifier.machine();
    CompiledProgram wrap = new CompiledProgram(machine, compile(Statements.WRAP));
    Witness rows = wrap.run(recursion.wrap(Statements.WRAP, shrunk).input(), ByteBuffer::allocate);
    CheckReport report =
        new Sp1KeyedMachine(machine, WrapVerifier.key())
            .checker(wrap.columns(ByteBuffer::allocate))
            .check(cpu, 0, rows);

    assertThat(report.valid()).as(report.text()).isTrue();
    assertThat(NodeValues.claim(rows.publicValues()).programKey())
        .isEqualTo(StoredCompressed.PROGRAM_KEY);
    for (int word : List.of(0, input.length / 8 * 4, input.length - 4)) {
      int[] changed = input.clone();
      changed[word] = KOALA_BEAR.add(changed[word], 1);
      assertThatThrownBy(() -> shrink.run(changed, ByteBuffer::allocate))
          .isInstanceOf(InvalidException.class);
    }
  }

  private ByteBuffer compile(NodeKind kind) {
    return ByteBuffer.wrap(bridge.compile(kind, new byte[0]));
  }
}
