package org.shardspark.internal.sp1;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.sp1.compressed.CompressedProof;
import org.shardspark.internal.sp1.compressed.KeyDigests;
import org.shardspark.internal.sp1.compressed.KeyPath;
import org.shardspark.internal.sp1.compressed.RecursionMachines;
import org.shardspark.internal.sp1.compressed.RecursionProof;
import org.shardspark.internal.sp1.format.KeyCodec;
import org.shardspark.internal.sp1.format.ShardProofs;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.sp1.machine.VerifyingKey;
import org.shardspark.internal.sp1.prover.Prover;
import org.shardspark.internal.sp1.recursion.CompiledProgram;
import org.shardspark.internal.sp1.recursion.Statements;
import org.shardspark.internal.sp1.wrap.WrapProof;
import org.shardspark.internal.sp1.wrap.WrapVerifier;
import org.shardspark.internal.system.JoinedRecursion;
import org.shardspark.internal.system.NodeHost;
import org.shardspark.internal.system.NodeKind;
import org.shardspark.internal.system.NodeProgram;
import org.shardspark.internal.system.Proof;
import org.shardspark.internal.system.ShardProver;
import org.shardspark.internal.trace.TableShape;
import org.shardspark.internal.trace.Witness;

/** SP1's recursion, for the RISC-V program with this key. */
record Sp1Recursion(VerifyingKey key) implements JoinedRecursion {
  @Override
  public int arity() {
    return Statements.ARITY;
  }

  @Override
  public void requireFit(
      List<? extends TableShape> preprocessed, List<? extends TableShape> shard) {
    List<Integer> unused = Statements.requireFit(cells(preprocessed), cells(shard));
  }

  @Override
  public Statement normalize(byte[] shardProof, Claims claims) {
    return new Statements(key).normalize(ShardProofs.CODEC.decode(shardProof), claims);
  }

  @Override
  public Statement defer(byte[] proof, Claims before) {
    return new Statements(key).defer(RecursionProof.decode(proof), before);
  }

  @Override
  public Statement join(List<byte[]> children, boolean root) {
    List<RecursionProof> nodes = children.stream().map(RecursionProof::decode).toList();
    return Statements.over(joinKind(nodes.size()), nodes, root);
  }

  @Override
  public NodeKind joinKind(int children) {
    return Statements.compose(children);
  }

  @Override
  public List<NodeKind> wrapKinds() {
    return List.of(Statements.SHRINK, Statements.WRAP);
  }

  @Override
  public Statement wrap(NodeKind kind, byte[] before) {
    RecursionProof child =
        kind.equals(Statements.SHRINK)
            ? CompressedProof.decode(before).root()
            : RecursionProof.decode(before);
    return Statements.over(kind, List.of(child), /* wholeRun= */ true);
  }

  @Override
  public String programVersion() {
    return Sp1KeyRules.ZKVM_NAME + " " + CompiledProgram.VERSION;
  }

  @Override
  public NodeKind programOf(NodeKind kind) {
    return kind;
  }

  @Override
  public byte[] source(NodeHost host) {
    return new byte[0];
  }

  @Override
  public NodeProgram load(NodeKind kind, ByteBuffer compiled) {
    Machine machine = machineOf(kind);
    CompiledProgram program = new CompiledProgram(machine, compiled);
    return new NodeProgram() {
      @Override
      public Witness run(Statement statement, NodeHost host, IntFunction<ByteBuffer> allocate) {
        return program.run(statement.input(), allocate);
      }

      @Override
      public ShardProver openProver(
          NodeKind same, Backend backend, IntFunction<ByteBuffer> allocate) {
        Prover prover =
            Prover.setUp(backend, machine, RecursionMachines::keyOf, program.columns(allocate));
        return new Sp1KeyedMachine(machine, prover.key()).adopt(prover);
      }
    };
  }

  @Override
  public byte[] encode(NodeKind kind, Proof proof, UnaryOperator<byte[]> locate) {
    Sp1Proof own = (Sp1Proof) proof;
    if (kind.equals(Statements.WRAP)) {
      return new WrapProof(own.key(), own.proof()).encode();
    }
    KeyPath path = KeyPath.decode(locate.apply(KeyCodec.encode(own.key())));
    return new RecursionProof(own.key(), own.proof(), path).encode();
  }

  @Override
  public void verify(NodeKind kind, byte[] node, NodeHost host) {
    if (kind.equals(Statements.WRAP)) {
      WrapVerifier.verify(WrapProof.decode(node));
    } else {
      RecursionProof.decode(node).verifyNode(machineOf(kind));
    }
  }

  @Override
  public String compressedName() {
    return FileNames.COMPRESSED;
  }

  @Override
  public byte[] compressedFile(byte[] root, byte[] output, NodeHost host) {
    return new CompressedProof(RecursionProof.decode(root), output).encode();
  }

  @Override
  public void verifyCompressed(byte[] file, Optional<byte[]> output, NodeHost host) {
    CompressedProof proof = CompressedProof.decode(file);
    proof.verify(KeyDigests.programKey(key));
    if (output.isPresent() && !Arrays.equals(output.get(), proof.output())) {
      throw new InvalidException("The compressed proof has another output than its run.");
    }
  }

  @Override
  public List<Map.Entry<String, byte[]>> filesWith(
      byte[] compressed, boolean isLast, NodeHost host) {
    List<String> names =
        isLast ? List.of(FileNames.COMPRESSED, FileNames.PROOF) : List.of(FileNames.COMPRESSED);
    return names.stream().map(name -> Map.entry(name, compressed)).toList();
  }

  @Override
  public void verifyWrapped(byte[] file, byte[] output) {
    WrapVerifier.verify(WrapProof.decode(file), KeyDigests.programKey(key), output);
  }

  private static Machine machineOf(NodeKind kind) {
    if (kind.equals(Statements.WRAP)) {
      return WrapVerifier.machine();
    }
    return kind.equals(Statements.SHRINK)
        ? RecursionMachines.shrink()
        : RecursionMachines.compress();
  }

  private static long cells(List<? extends TableShape> tables) {
    return tables.stream().mapToLong(TableShape::cells).sum();
  }
}
