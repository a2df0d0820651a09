package org.shardspark.internal.trace;

import java.util.List;
import org.shardspark.internal.backend.device.Matrix;

/** Computes the tables and public values of a {@link RecordedWitness} that follow from the rest. */
public interface Derivation {
  Derivation NONE =
      new Derivation() {
        @Override
        public List<Integer> complete(Witness.Device device, Matrix main, Witness witness) {
          return witness.publicValues();
        }

        @Override
        public long stagingBytes(Witness witness) {
          return 0;
        }
      };

  /**
   * Fills the derived tables in place, and returns all public values.
   *
   * @param main the witness's columns end to end, with zeros in those that are derived
   */
  List<Integer> complete(Witness.Device device, Matrix main, Witness witness);

  /** What {@link #complete} takes of the device, and gives back before it returns. */
  long stagingBytes(Witness witness);
}
