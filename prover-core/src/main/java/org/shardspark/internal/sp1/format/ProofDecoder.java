package org.shardspark.internal.sp1.format;

import static org.shardspark.internal.field.Field.KOALA_BEAR;
import static org.shardspark.internal.format.MalformedException.require;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.shardspark.internal.commit.MerkleOpening;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.format.BinaryReader;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Hashing;
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.sp1.machine.Stacking;
import org.shardspark.internal.sp1.proof.BasefoldProof;
import org.shardspark.internal.sp1.proof.ChipValues;
import org.shardspark.internal.sp1.proof.GkrProof;
import org.shardspark.internal.sp1.proof.JaggedProof;
import org.shardspark.internal.sp1.proof.ShardProof;
import org.shardspark.internal.sp1.proof.ZerocheckProof;
import org.shardspark.internal.sumcheck.SumcheckProof;
import org.shardspark.internal.sumcheck.Univariate;

/**
 * Reads the fields of a proof in SP1's order. What the encoding states twice and {@link ShardProof}
 * holds once is compared here; the rest is the verifier's to check.
 */
final class ProofDecoder {
  private record ZerocheckChip(ChipValues values, int height, int heightBits) {}

  private final BinaryReader in;
  private final DigestFormat digests;

  private ProofDecoder(BinaryReader in, Hashing hashing) {
    this.in = in;
    this.digests = DigestFormat.of(hashing);
  }

  static ShardProof decode(byte[] bytes, Hashing hashing) {
    BinaryReader in = new BinaryReader(KOALA_BEAR, bytes);
    ShardProof proof = read(in, hashing);
    in.finish();
    return proof;
  }

  static ShardProof read(BinaryReader in, Hashing hashing) {
    return new ProofDecoder(in, hashing).shard();
  }

  private ShardProof shard() {
    List<Integer> publicValues = list(in::element);
    Digest mainCommitment = digests.read(in);
    GkrProof gkr = gkr();
    SumcheckProof sumcheck = sumcheck();
    List<ZerocheckChip> chips = list(this::zerocheckChip);
    JaggedProof jagged = jagged();
    require(
        chips.stream().allMatch(chip -> chip.heightBits() - 1 == jagged.maxLogRows()),
        "a height has the wrong number of bits");
    return new ShardProof(
        publicValues,
        mainCommitment,
        chips.stream().map(ZerocheckChip::height).toList(),
        gkr,
        new ZerocheckProof(sumcheck, chips.stream().map(ZerocheckChip::values).toList()),
        jagged);
  }

  private GkrProof gkr() {
    List<Ext> numerators = column();
    List<Ext> denominators = column();
    List<GkrProof.Layer> layers = list(this::layer);
    Point point = new Point(KOALA_BEAR, exts());
    List<ChipValues> values = list(this::gkrChip);
    return new GkrProof(in.element(), numerators, denominators, layers, point, values);
  }

  private GkrProof.Layer layer() {
    List<Ext> below = in.list(4, in::ext);
    return new GkrProof.Layer(sumcheck(), below.get(0), below.get(1), below.get(2), below.get(3));
  }

  private ChipValues gkrChip() {
    String name = in.text(in.u64());
    List<Ext> main = vector();
    int present = in.u8();
    List<Ext> preprocessed = present == 1 ? vector() : List.of();
    require(
        present == (preprocessed.isEmpty() ? 0 : 1),
        "a chip's preprocessed values have the wrong tag");
    return new ChipValues(name, preprocessed, main);
  }

  private ZerocheckChip zerocheckChip() {
    ChipValues values = new ChipValues(in.text(in.u64()), exts(), exts());
    int bits = MalformedException.requireRange("the length of a height", in.u64(), 1, 31);
    int height = 0;
    for (int bit : in.elements(bits)) {
      require(bit <= 1, "a height is not written in bits");
      height = height << 1 | bit;
    }
    return new ZerocheckChip(values, height, bits);
  }

  private SumcheckProof sumcheck() {
    return new SumcheckProof(
        list(() -> new Univariate(exts())), in.ext(), new Point(KOALA_BEAR, exts()), in.ext());
  }

  private JaggedProof jagged() {
    BasefoldProof basefold = basefold();
    List<List<Ext>> stackedValues = list(this::vector);
    SumcheckProof sumcheck = sumcheck();
    SumcheckProof assist = sumcheck();
    List<List<Stacking.Block>> blocks =
        list(() -> list(() -> new Stacking.Block(in.u64(), in.u64())));
    List<Digest> tensorCommitments = list(() -> digests.read(in));
    Ext denseValue = in.ext();
    int maxLogRows = in.u64();
    int logArea = in.u64();
    return new JaggedProof(
        blocks,
        tensorCommitments,
        maxLogRows,
        logArea,
        sumcheck,
        assist,
        denseValue,
        stackedValues,
        basefold);
  }

  private BasefoldProof basefold() {
    List<BasefoldProof.Round> rounds = basefoldRounds();
    List<MerkleOpening> columnOpenings = list(this::opening);
    List<MerkleOpening> roundOpenings = list(this::opening);
    Ext finalValue = in.ext();
    int queryWitness = in.element();
    int batchWitness = in.element();
    return new BasefoldProof(
        batchWitness, rounds, finalValue, queryWitness, columnOpenings, roundOpenings);
  }

  private List<BasefoldProof.Round> basefoldRounds() {
    List<List<Ext>> messages = list(() -> in.list(2, in::ext));
    require(in.u64() == messages.size(), "BaseFold does not have one commitment for each round");
    return messages.stream()
        .map(message -> new BasefoldProof.Round(message.get(0), message.get(1), digests.read(in)))
        .toList();
  }

  private MerkleOpening opening() {
    int[] cells = in.elements(in.u64());
    List<Integer> leafSizes = list(in::u64);
    Digest root = digests.read(in);
    int logLeaves = in.u64();
    int width = in.u64();
    int[] siblings = digests.read(in, in.u64());
    List<Integer> pathSizes = list(in::u64);
    // Neither is zero in any proof, so the file's length bounds the lists below.
    require(width > 0 && logLeaves > 0, "a Merkle tree has empty leaves or only one");
    int count = cells.length / width;
    requireSizes(leafSizes, cells.length, count, width);
    requireSizes(pathSizes, siblings.length / Digest.LENGTH, count, logLeaves);
    List<int[]> leaves = new ArrayList<>(count);
    List<int[]> paths = new ArrayList<>(count);
    int pathWords = logLeaves * Digest.LENGTH;
    for (int i = 0; i < count; i++) {
      leaves.add(Arrays.copyOfRange(cells, i * width, (i + 1) * width));
      paths.add(Arrays.copyOfRange(siblings, i * pathWords, (i + 1) * pathWords));
    }
    return new MerkleOpening(root, logLeaves, width, leaves, paths);
  }

  private List<Ext> column() {
    List<Ext> values = exts();
    requireSizes(list(in::u64), values.size(), values.size(), 1);
    return values;
  }

  private List<Ext> vector() {
    List<Ext> values = exts();
    require(list(in::u64).equals(List.of(values.size())), "a vector's size is not its length");
    return values;
  }

  private static void requireSizes(List<Integer> sizes, int entries, int rows, int columns) {
    require(
        sizes.equals(List.of(rows, columns)) && (long) rows * columns == entries,
        "a matrix's sizes do not match its entries");
  }

  private List<Ext> exts() {
    return list(in::ext);
  }

  private <T> List<T> list(Supplier<T> item) {
    return in.list(in.u64(), item);
  }
}
