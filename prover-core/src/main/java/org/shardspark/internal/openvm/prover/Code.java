package org.shardspark.internal.openvm.prover;

import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.backend.blocks.BlockMap;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.backend.dft.Order;
import org.shardspark.internal.backend.merkle.MerkleTree;
import org.shardspark.internal.openvm.machine.Parameters;
import org.shardspark.internal.openvm.protocol.SkipDomain;
import org.shardspark.internal.prover.Committed;
import org.shardspark.internal.trace.Witness;

/** OpenVM's Reed-Solomon code: a column's message is read as coefficients. */
record Code(Parameters parameters, BlockMap toMessage) implements Committed.Scheme {
  Code(Parameters parameters) {
    this(
        parameters,
        new BlockMap(parameters.logSkip(), new SkipDomain(parameters.logSkip()).toMessage()));
  }

  Matrix stack(Workspace workspace, Witness witness) {
    return witness
        .stack(workspace.rows(), parameters.logStackingHeight(), parameters.logSkip())
        .matrix();
  }

  Matrix message(Workspace workspace, Matrix columns) {
    return workspace.blocks().map(columns, toMessage);
  }

  @Override
  public MerkleTree hash(Workspace workspace, Matrix codeword) {
    return workspace.merkle().hashCosets(codeword, parameters.logFolding());
  }

  @Override
  public Matrix encodeBriefly(Workspace workspace, Matrix stacked) {
    return workspace
        .dft()
        .inParts(stacked, columns -> message(workspace, columns), parameters.logBlowup());
  }

  @Override
  public Matrix encode(Workspace workspace, Matrix stacked) {
    try (Matrix message = message(workspace, stacked)) {
      return workspace.dft().forward(message, parameters.logBlowup(), 1, Order.BIT_REVERSED);
    }
  }
}
