package org.shardspark.internal.sp1.format;

import static org.shardspark.internal.field.Field.KOALA_BEAR;
import static org.shardspark.internal.format.MalformedException.require;

import java.util.Arrays;
import org.shardspark.internal.format.BinaryReader;
import org.shardspark.internal.format.BinaryWriter;
import org.shardspark.internal.hash.Bn254Poseidon2;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Hashing;

/** How SP1's bincode holds the digests of a hashing. */
enum DigestFormat {
  /** Eight elements. */
  KOALA_BEAR {
    @Override
    int[] read(BinaryReader in, int count) {
      return in.elements((long) count * Digest.LENGTH);
    }

    @Override
    void write(BinaryWriter out, int[] words) {
      out.u32s(words);
    }
  },

  /**
   * A list of the element's 32 bytes. SP1 also takes a longer list and ignores its end, but here a
   * proof has one encoding.
   */
  BN254 {
    @Override
    int[] read(BinaryReader in, int count) {
      return in.list(count, () -> element(in)).stream().flatMapToInt(Arrays::stream).toArray();
    }

    @Override
    void write(BinaryWriter out, int[] words) {
      for (int first = 0; first < words.length; first += Digest.LENGTH) {
        out.u64(BYTES);
        out.digest(Digest.read(words, first));
      }
    }
  };

  private static final int BYTES = Digest.LENGTH * Integer.BYTES;

  static DigestFormat of(Hashing hashing) {
    return hashing instanceof Bn254Poseidon2 ? BN254 : KOALA_BEAR;
  }

  /** The words of so many digests. */
  abstract int[] read(BinaryReader in, int count);

  /** The words of whole digests. */
  abstract void write(BinaryWriter out, int[] words);

  final Digest read(BinaryReader in) {
    return Digest.read(read(in, 1), 0);
  }

  private static int[] element(BinaryReader in) {
    require(in.u64() == BYTES, "a digest does not have " + BYTES + " bytes");
    int[] words = new int[Digest.LENGTH];
    Arrays.setAll(words, word -> in.word());
    require(Bn254Poseidon2.isCanonical(Digest.read(words, 0)), "a digest is outside BN254's field");
    return words;
  }
}
