package org.shardspark.internal.sp1.prover;

import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.backend.dft.Order;
import org.shardspark.internal.backend.merkle.MerkleTree;
import org.shardspark.internal.hash.Hashing;
import org.shardspark.internal.prover.Committed;
import org.shardspark.internal.sp1.machine.Parameters;

/** SP1's Reed-Solomon code: the cells are coefficients, and the domain is not shifted. */
record Code(Parameters parameters, Hashing hashing) implements Committed.Scheme {
  @Override
  public Matrix encode(Workspace workspace, Matrix coefficients) {
    return workspace.dft().forward(coefficients, parameters.logBlowup(), 1, Order.BIT_REVERSED);
  }

  @Override
  public Matrix encodeBriefly(Workspace workspace, Matrix coefficients) {
    return workspace.dft().inParts(coefficients, parameters.logBlowup());
  }

  @Override
  public MerkleTree hash(Workspace workspace, Matrix codeword) {
    return workspace.merkle().hashTree(hashing, codeword, 0);
  }
}
