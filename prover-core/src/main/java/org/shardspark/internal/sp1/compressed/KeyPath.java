package org.shardspark.internal.sp1.compressed;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.List;
import org.shardspark.internal.format.BinaryReader;
import org.shardspark.internal.format.BinaryWriter;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Poseidon2;
import org.shardspark.internal.sp1.machine.VerifyingKey;
import org.shardspark.internal.verifier.MerklePaths;

/**
 * Where a key lies in the tree of the keys that SP1 allows its recursion programs.
 *
 * @param index the key's place in SP1's list. Its leaf's place has the same bits, reversed
 * @param siblings from the leaf's up
 */
public record KeyPath(int index, List<Digest> siblings) {
  public static final int HEIGHT = 18;
  public static final int KEY_COUNT = 185_862;

  /** That of SP1's circuits of version {@value CompressedProof#VERSION}. */
  public static final Digest ROOT =
      Digest.read(
          new int[] {
            0x17c28774, 0x6625d35b, 0x1801ca19, 0x50814b09,
            0x4602dfd6, 0x7919b4a1, 0x2e6481a0, 0x57f25352
          },
          0);

  /** Throws {@link MalformedException} unless the bytes are one path. */
  public static KeyPath decode(byte[] bytes) {
    BinaryReader in = new BinaryReader(KOALA_BEAR, bytes);
    KeyPath path = read(in);
    in.finish();
    return path;
  }

  public boolean allows(VerifyingKey key) {
    if (index < 0 || index >= KEY_COUNT || siblings.size() != HEIGHT) {
      return false;
    }
    int[] leaf = {Integer.reverse(index) >>> (Integer.SIZE - HEIGHT)};
    int[] path =
        siblings.stream().flatMap(node -> node.words().stream()).mapToInt(word -> word).toArray();
    return MerklePaths.leadTo(
        Poseidon2.of(KOALA_BEAR), ROOT, leaf, List.of(KeyDigests.of(key)), List.of(path));
  }

  static KeyPath read(BinaryReader in) {
    int index = in.u64();
    MalformedException.require(
        in.u64() == HEIGHT, "its key's path does not have " + HEIGHT + " digests");
    return new KeyPath(index, in.list(HEIGHT, in::digest));
  }

  void write(BinaryWriter out) {
    out.u64(index);
    out.u64(siblings.size());
    siblings.forEach(out::digest);
  }
}
