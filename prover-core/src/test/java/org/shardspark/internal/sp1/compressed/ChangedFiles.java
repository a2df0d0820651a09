package org.shardspark.internal.sp1.compressed;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.sp1.proof.ChipValues;
import org.shardspark.internal.sp1.proof.ShardProof;
import org.shardspark.internal.testing.Changes;

/** Seeded changes to a compressed proof's file, and to the key that it is verified under. */
final class ChangedFiles {
  private static final int CHANGED_SIZES = 48;

  /** The file is made when it is asked for, since all of them would fill the heap. */
  record Case(String change, Supplier<byte[]> file, String programKey) {}

  private final CompressedProof proof;
  private final byte[] original;
  private final String programKey;
  private final Random random;

  ChangedFiles(CompressedProof proof, long seed) {
    this.proof = proof;
    this.original = proof.encode();
    this.programKey = proof.root().claim().programKey();
    this.random = new Random(seed);
  }

  Case unchanged() {
    return new Case("none", original::clone, programKey);
  }

  List<Case> ofFile() {
    return Stream.of(fields(), publicValues(), sizes(), outputs(), versions())
        .flatMap(cases -> cases)
        .toList();
  }

  /** A bit of each of the digest's words, and one above them. */
  List<Case> ofKey() {
    BigInteger key = new BigInteger(programKey.substring(2), 16);
    return IntStream.rangeClosed(0, Digest.LENGTH)
        .map(word -> 31 * word + random.nextInt(word < Digest.LENGTH ? 31 : 8))
        .mapToObj(
            bit ->
                new Case("key bit " + bit, original::clone, "0x%064x".formatted(key.flipBit(bit))))
        .toList();
  }

  /** Other bytes that SP1's SDK reads as the same proof, and that no prover writes. */
  List<Case> secondEncodings() {
    byte[] unreduced = original.clone();
    ByteBuffer words = ByteBuffer.wrap(unreduced).order(ByteOrder.LITTLE_ENDIAN);
    words.putInt(Integer.BYTES, words.getInt(Integer.BYTES) + KOALA_BEAR.p());
    List<ChipValues> chips = proof.root().proof().gkr().values();
    List<ChipValues> repeated = Stream.concat(chips.stream(), Stream.of(chips.get(0))).toList();
    return List.of(
        new Case("a spare byte", () -> Arrays.copyOf(original, original.length + 1), programKey),
        ofBit(original.length - 1, 1),
        new Case("an unreduced element", unreduced::clone, programKey),
        ofRoot("a repeated chip", (RecursionProof) Changes.replace(proof.root(), chips, repeated)));
  }

  /** The same root with one more in a public value, and with the digest that then belongs there. */
  static RecursionProof withChanged(RecursionProof root, NodeValues field, int index) {
    List<Integer> values = new ArrayList<>(root.proof().publicValues());
    List<Integer> changed = field.of(values);
    changed.set(index, KOALA_BEAR.add(changed.get(index), 1));
    if (field != NodeValues.DIGEST) {
      Collections.copy(NodeValues.DIGEST.of(values), NodeValues.reduceDigest(values).words());
    }
    ShardProof shard =
        (ShardProof) Changes.replace(root.proof(), root.proof().publicValues(), values);
    return new RecursionProof(root.key(), shard, root.path());
  }

  /**
   * Of an extension element, one coefficient. The encoder needs a height for each chip, and a
   * repeated chip is among the {@link #secondEncodings}.
   */
  private Stream<Case> fields() {
    String otherCoefficients = ".*\\.c[^%s] \\+ 1".formatted(random.nextInt(Ext.DEGREE));
    return new Changes(KOALA_BEAR, random)
        .of(proof.root())
        .filter(change -> !change.place().matches(otherCoefficients))
        .filter(change -> !change.place().matches("\\.proof\\.(heights|zerocheck.values) [a-z]+"))
        .filter(change -> !change.place().equals(".proof.gkr.values lengthened"))
        .map(change -> ofRoot(change.place(), (RecursionProof) change.value()));
  }

  private Stream<Case> publicValues() {
    List<Integer> values = proof.root().proof().publicValues();
    return Stream.of(NodeValues.values())
        .map(
            field ->
                ofRoot(
                    field.name(),
                    withChanged(proof.root(), field, random.nextInt(field.of(values).size()))));
  }

  /** The lengths and sizes that only the encoding has. Field elements are seldom so small. */
  private Stream<Case> sizes() {
    ByteBuffer bytes = ByteBuffer.wrap(original).order(ByteOrder.LITTLE_ENDIAN);
    int[] offsets =
        IntStream.range(0, proof.root().encode().length - Long.BYTES)
            .filter(at -> bytes.get(at) != 0 && bytes.getLong(at) >>> Short.SIZE == 0)
            .toArray();
    return random
        .ints(CHANGED_SIZES, 0, offsets.length)
        .mapToObj(choice -> ofBit(offsets[choice], random.nextInt(2)));
  }

  private Stream<Case> outputs() {
    byte[] longer = Arrays.copyOf(proof.output(), proof.output().length + 1);
    byte[] flipped = proof.output().clone();
    flipped[random.nextInt(flipped.length)] ^= 1;
    return Stream.of(new byte[0], Arrays.copyOf(longer, longer.length - 2), longer, flipped)
        .map(
            output ->
                new Case(
                    "output " + HexFormat.of().formatHex(output),
                    new CompressedProof(proof.root(), output)::encode,
                    programKey));
  }

  private Stream<Case> versions() {
    int end = original.length - 1;
    return IntStream.range(end - CompressedProof.VERSION.length(), end)
        .mapToObj(at -> ofBit(at, 0));
  }

  private Case ofRoot(String change, RecursionProof root) {
    return new Case(change, new CompressedProof(root, proof.output())::encode, programKey);
  }

  private Case ofBit(int offset, int bit) {
    Supplier<byte[]> file =
        () -> {
          byte[] bytes = original.clone();
          bytes[offset] ^= (byte) (1 << bit);
          return bytes;
        };
    return new Case("bit %s of byte %s".formatted(bit, offset), file, programKey);
  }
}
