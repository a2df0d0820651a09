package org.shardspark.internal.sp1.prover;

import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Hashing;
import org.shardspark.internal.prover.Committed;
import org.shardspark.internal.sp1.machine.Parameters;
import org.shardspark.internal.sp1.machine.Stacking;
import org.shardspark.internal.sp1.protocol.Commitments;

/** Tables of any heights, stacked and committed. SP1 binds the root to both of their shapes. */
record JaggedCommitment(
    Stacking stacking, Committed columns, Digest tensorCommitment, Digest commitment) {
  static JaggedCommitment of(
      Workspace workspace, Hashing hashing, Stacking stacking, Matrix stacked) {
    Parameters parameters = stacking.parameters();
    Committed columns = new Committed(workspace, new Code(parameters, hashing), stacked);
    Digest tensor =
        Commitments.tensor(
            hashing, columns.root(), parameters.logCodewordHeight(), stacked.width());
    return new JaggedCommitment(
        stacking, columns, tensor, Commitments.jagged(hashing, tensor, stacking.blocks()));
  }

  JaggedCommitment movedTo(Workspace home) {
    return new JaggedCommitment(
        stacking, new Committed(home, columns), tensorCommitment, commitment);
  }
}
