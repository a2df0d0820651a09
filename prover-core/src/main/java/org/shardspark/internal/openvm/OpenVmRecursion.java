package org.shardspark.internal.openvm;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.format.HeldFiles;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.openvm.chain.SegmentChain;
import org.shardspark.internal.openvm.compressed.MemoryShape;
import org.shardspark.internal.openvm.compressed.RevealedValues;
import org.shardspark.internal.openvm.compressed.StarkBaseline;
import org.shardspark.internal.openvm.compressed.StarkProof;
import org.shardspark.internal.openvm.compressed.StarkVerifier;
import org.shardspark.internal.openvm.format.OutputPathJson;
import org.shardspark.internal.openvm.format.Parts;
import org.shardspark.internal.openvm.format.SegmentProofs;
import org.shardspark.internal.openvm.machine.VerifyingKey;
import org.shardspark.internal.system.LayeredRecursion;
import org.shardspark.internal.system.NodeHost;
import org.shardspark.internal.system.NodeKind;
import org.shardspark.internal.system.NodeProgram;
import org.shardspark.internal.system.Proof;

/** OpenVM's aggregation, for the program with this machine and key. */
record OpenVmRecursion(String machineDigest, VerifyingKey key) implements LayeredRecursion {
  private static final int SEGMENTS_A_LEAF = 4;
  private static final int CHILDREN_ABOVE = 3;

  @Override
  public int arity(int layer) {
    return layer == 0 ? SEGMENTS_A_LEAF : CHILDREN_ABOVE;
  }

  @Override
  public int lowestRoot() {
    return Aggregation.LOWEST_ROOT;
  }

  @Override
  public NodeKind kind(int layer) {
    return new NodeKind(layersName(), Math.min(layer, Aggregation.KEYS - 1));
  }

  @Override
  public boolean endsRun(List<Integer> publicValues) {
    return SegmentChain.terminates(publicValues);
  }

  @Override
  public Statement over(int layer, List<byte[]> children) {
    IntBuffer words = Parts.join(children).asIntBuffer();
    int[] input = new int[words.remaining()];
    words.get(input);
    return new Statement(kind(layer), input);
  }

  @Override
  public String programVersion() {
    return OpenVm.SYSTEM.zkVmName() + " 1";
  }

  @Override
  public NodeKind programOf(NodeKind kind) {
    return new NodeKind(layersName());
  }

  @Override
  public byte[] source(NodeHost host) {
    return Parts.join(
            List.of(
                host.file(FileNames.MACHINE),
                machineDigest.getBytes(StandardCharsets.US_ASCII),
                host.file(FileNames.KEY)))
        .array();
  }

  @Override
  public NodeProgram load(NodeKind program, ByteBuffer compiled) {
    return Aggregation.of(compiled);
  }

  @Override
  public byte[] encode(NodeKind kind, Proof proof, UnaryOperator<byte[]> locate) {
    return proof.encode();
  }

  @Override
  public void verify(NodeKind kind, byte[] node, NodeHost host) {
    aggregation(host).layer(kind).verify(node);
  }

  @Override
  public String compressedName() {
    return FileNames.STARK_PROOF;
  }

  @Override
  public byte[] compressedFile(byte[] root, byte[] output, NodeHost host) {
    if (output.length != MemoryShape.USUAL.outputBytes()) {
      throw new InvalidException("The output is not the one that the program revealed.");
    }
    List<Digest> path =
        parse(host.file(FileNames.OUTPUT_PATH), FileNames.OUTPUT_PATH, OutputPathJson::read);
    return new StarkProof(SegmentProofs.CODEC.decode(root), RevealedValues.of(output, path))
        .encode();
  }

  @Override
  public void verifyCompressed(byte[] file, Optional<byte[]> output, NodeHost host) {
    StarkProof proof = parse(file, FileNames.STARK_PROOF, StarkProof::read);
    StarkVerifier.verify(proof, baseline(host));
    if (output.isPresent() && !Arrays.equals(output.get(), proof.revealed().output())) {
      throw new InvalidException("The compressed proof has another output than its run.");
    }
  }

  @Override
  public List<Map.Entry<String, byte[]>> filesWith(
      byte[] compressed, boolean isLast, NodeHost host) {
    return List.of(
        Map.entry(FileNames.BASELINE, baseline(host).encode()),
        Map.entry(FileNames.STARK_PROOF, compressed));
  }

  private String layersName() {
    return "the layers for machine " + machineDigest + " and pre-hash " + key.preHash();
  }

  private Aggregation aggregation(NodeHost host) {
    return (Aggregation) host.program(kind(0));
  }

  private StarkBaseline baseline(NodeHost host) {
    return StarkBaseline.usual(
        OpenVmFinalProof.programOf(key), aggregation(host).commit(key.preHash()));
  }

  private static <T> T parse(byte[] file, String name, FolderReader.Parser<T> parser) {
    return new FolderReader(new HeldFiles("", Map.of(name, file)), "Prove the program again.")
        .parse(name, parser);
  }
}
