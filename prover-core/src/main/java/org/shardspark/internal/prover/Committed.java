package org.shardspark.internal.prover;

import org.jspecify.annotations.Nullable;
import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.backend.merkle.MerkleTree;
import org.shardspark.internal.commit.MerkleOpening;
import org.shardspark.internal.hash.Digest;

/** A stacked matrix with its codeword's tree. It lives as long as the workspace that made it. */
public final class Committed {
  /** How a proof system commits to a stacked matrix. */
  public interface Scheme {
    Matrix encode(Workspace workspace, Matrix stacked);

    /** For a codeword that is hashed or opened, and then closed. */
    default Matrix encodeBriefly(Workspace workspace, Matrix stacked) {
      return encode(workspace, stacked);
    }

    MerkleTree hash(Workspace workspace, Matrix codeword);
  }

  private final Scheme scheme;
  private final Matrix stacked;
  private final MerkleTree tree;

  /** An adopted tree is whole, even where the proofs that open it are split. */
  private final boolean adopted;

  /** A lean workspace has no room for it, and encodes again to open. */
  private final @Nullable Matrix codeword;

  public Committed(Workspace workspace, Scheme scheme, Matrix stacked) {
    this.scheme = scheme;
    this.stacked = stacked;
    this.adopted = false;
    Matrix encoded =
        workspace.isLean()
            ? scheme.encodeBriefly(workspace, stacked)
            : scheme.encode(workspace, stacked);
    this.tree = scheme.hash(workspace, encoded);
    if (workspace.isLean()) {
      encoded.close();
    }
    this.codeword = workspace.isLean() ? null : encoded;
  }

  /** What {@code other} has but its codeword, for as long as {@code home} is open. */
  public Committed(Workspace home, Committed other) {
    this.scheme = other.scheme;
    this.stacked = home.rows().adopt(other.stacked);
    this.tree = home.merkle().adopt(other.tree);
    this.adopted = true;
    this.codeword = null;
    home.finish();
  }

  public Matrix stacked() {
    return stacked;
  }

  public Digest root() {
    return tree.root();
  }

  public MerkleOpening open(Workspace workspace, int[] leaves) {
    if (codeword != null) {
      return workspace.merkle().openLeaves(tree, codeword, leaves);
    }
    try (Matrix again = scheme.encodeBriefly(adopted ? workspace.unsplit() : workspace, stacked)) {
      return workspace.merkle().openLeaves(tree, again, leaves);
    }
  }
}
