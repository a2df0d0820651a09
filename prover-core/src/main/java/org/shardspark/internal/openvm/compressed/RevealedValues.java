package org.shardspark.internal.openvm.compressed;

import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.util.List;
import java.util.stream.IntStream;
import org.shardspark.internal.format.BinaryReader;
import org.shardspark.internal.format.BinaryWriter;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Poseidon2;

/**
 * A run's output with its Merkle path in the last memory, which OpenVM calls the proof of the user
 * public values.
 *
 * @param siblings from the lowest up
 * @param commit what claims to be the root of the cells' subtree
 */
public record RevealedValues(List<Digest> siblings, List<Integer> cells, Digest commit) {
  /** The output must fill a subtree. */
  public static RevealedValues of(byte[] output, List<Digest> siblings) {
    List<Integer> cells =
        IntStream.range(0, output.length).mapToObj(i -> Byte.toUnsignedInt(output[i])).toList();
    return new RevealedValues(siblings, cells, subtree(cells));
  }

  /** OpenVM reads no further than the last field. */
  static RevealedValues decode(byte[] bytes) {
    BinaryReader in = new BinaryReader(BABY_BEAR, bytes);
    return new RevealedValues(
        in.list(in.u32(), in::digest), in.list(in.u32(), in::element), in.digest());
  }

  byte[] encode() {
    BinaryWriter out = new BinaryWriter();
    out.u32(siblings.size());
    siblings.forEach(out::digest);
    out.u32(cells.size());
    cells.forEach(out::u32);
    out.digest(commit);
    return out.toByteArray();
  }

  /** Of values that {@link #lieUnder} a root. */
  public byte[] output() {
    byte[] bytes = new byte[cells.size()];
    IntStream.range(0, bytes.length).forEach(i -> bytes[i] = cells.get(i).byteValue());
    return bytes;
  }

  /** Whether the cells are bytes, and are the output of the memory with this root. */
  public boolean lieUnder(Digest root, MemoryShape memory) {
    if (!memory.fillsASubtree()
        || cells.size() != memory.outputBytes()
        || siblings.size() != memory.pathLength()
        || cells.stream().anyMatch(cell -> cell >> Byte.SIZE != 0)) {
      return false;
    }
    Digest node = commit;
    for (int level = 0; level < siblings.size(); level++) {
      Digest sibling = siblings.get(level);
      node = memory.isRightChild(level) ? parent(sibling, node) : parent(node, sibling);
    }
    return node.equals(root) && subtree(cells).equals(commit);
  }

  private static Digest subtree(List<Integer> cells) {
    int half = cells.size() / 2;
    return cells.size() == Digest.LENGTH
        ? Commits.leaf(Digest.read(cells.stream().mapToInt(Integer::intValue).toArray(), 0))
        : parent(subtree(cells.subList(0, half)), subtree(cells.subList(half, cells.size())));
  }

  private static Digest parent(Digest left, Digest right) {
    return Poseidon2.of(BABY_BEAR).compress(left, right);
  }
}
