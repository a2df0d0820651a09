package org.shardspark.it;

import java.math.BigInteger;
import java.util.List;
import org.shardspark.ShardsparkException;
import org.shardspark.grumpkin.Buffer;
import org.shardspark.grumpkin.Device;
import org.shardspark.grumpkin.DeviceBuffer;
import org.shardspark.grumpkin.Grumpkin;
import org.shardspark.grumpkin.Layout;
import org.shardspark.grumpkin.MerkleTree;
import org.shardspark.grumpkin.Poseidon;

/** A user's program on Grumpkin, for a JVM that has neither Spark nor Hadoop. */
final class WithoutSpark {
  private WithoutSpark() {}

  public static void main(String[] arguments) {
    Buffer values = Buffer.ofScalars(List.of(BigInteger.ZERO, BigInteger.ONE));
    MerkleTree tree = MerkleTree.of(Poseidon.standard(2), 2);
    try (Grumpkin grumpkin = Grumpkin.open(Device.auto());
        DeviceBuffer bases = grumpkin.allocate(Layout.AFFINE, 2);
        DeviceBuffer root = grumpkin.allocate(Layout.SCALAR, 1)) {
      grumpkin.hashToCurve(BigInteger.TEN, 0, bases);
      System.out.println(grumpkin.msm(values, bases).equals(grumpkin.point(bases, 1)));
      grumpkin.merkle(tree, values, root);
      System.out.println(grumpkin.prove(tree, values, root, 1).leaf());
      System.out.println(grumpkin.scalar(root, 0));
      Poseidon unused = Poseidon.standard(3);
    } catch (ShardsparkException e) {
      System.out.println(e.kind());
    }
  }
}
