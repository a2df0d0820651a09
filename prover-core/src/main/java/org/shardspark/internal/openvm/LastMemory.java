package org.shardspark.internal.openvm;

import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.IntStream;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Poseidon2;
import org.shardspark.internal.openvm.format.OutputPathJson;
import org.shardspark.internal.system.OutputRoot;

/**
 * The memory of {@link Rv32im} once its program has halted. Its tree has 8 address spaces, numbered
 * from 1, of 2^26 leaves of 8 bytes. What the program has revealed fills the first 4 leaves of
 * space 3.
 */
record LastMemory(Digest root) implements OutputRoot {
  private static final int OUTPUT_BYTES = 32;
  private static final int LOG_OUTPUTS_IN_A_SPACE = 26 - 2;
  private static final int PATH_LENGTH = 3 + LOG_OUTPUTS_IN_A_SPACE;

  /** Of the output's subtree, among those of its height. */
  private static final int INDEX = (3 - 1) << LOG_OUTPUTS_IN_A_SPACE;

  @Override
  public int outputBytes() {
    return OUTPUT_BYTES;
  }

  @Override
  public boolean opensTo(byte[] output, InputStream path) throws IOException {
    List<Digest> siblings = OutputPathJson.read(path);
    MalformedException.require(
        siblings.size() == PATH_LENGTH,
        "it has %d siblings in place of %d".formatted(siblings.size(), PATH_LENGTH));
    if (output.length != OUTPUT_BYTES) {
      return false;
    }
    int[] cells =
        IntStream.range(0, OUTPUT_BYTES).map(i -> Byte.toUnsignedInt(output[i])).toArray();
    Digest node = subtree(cells, 0, OUTPUT_BYTES);
    for (int level = 0; level < PATH_LENGTH; level++) {
      Digest sibling = siblings.get(level);
      node = ((INDEX >> level) & 1) == 0 ? parent(node, sibling) : parent(sibling, node);
    }
    return node.equals(root);
  }

  private static Digest subtree(int[] cells, int first, int count) {
    int half = count / 2;
    return count == Digest.LENGTH
        ? Rv32im.hash(Digest.read(cells, first))
        : parent(subtree(cells, first, half), subtree(cells, first + half, half));
  }

  private static Digest parent(Digest left, Digest right) {
    return Poseidon2.of(BABY_BEAR).compress(left, right);
  }
}
