package org.shardspark.internal.system;

/** A proof that may be sound, but takes its system's own tools, or more than the caller gave. */
public final class ForeignProofException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String mode;

  /** {@code clauses} say what it is, and what verifies it. */
  public ForeignProofException(String mode, String clauses) {
    super(clauses);
    this.mode = mode;
  }

  public String mode() {
    return mode;
  }
}
