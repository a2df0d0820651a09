package org.shardspark.internal.prover;

import java.util.Locale;

/** The steps of a proof, in order. */
public enum Stage {
  UPLOAD,
  COMMIT,
  LOGUP_GKR,
  ZEROCHECK,
  JAGGED,
  ASSIST,
  BASEFOLD;

  /** The name in messages and manifests. */
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
