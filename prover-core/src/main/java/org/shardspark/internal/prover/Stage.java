package org.shardspark.internal.prover;

import java.util.Locale;

/** The steps of a proof, in order. After the zerocheck, three are SP1's and two OpenVM's. */
public enum Stage {
  UPLOAD,
  COMMIT,
  LOGUP_GKR,
  ZEROCHECK,
  JAGGED,
  ASSIST,
  BASEFOLD,
  REDUCTION,
  WHIR;

  /** The name in messages and manifests. */
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
