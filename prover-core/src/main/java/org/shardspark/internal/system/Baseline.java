package org.shardspark.internal.system;

/**
 * What OpenVM's verifier must be told of a program and its machine. A caller's own is trusted, and
 * two are equal if they say the same.
 */
public interface Baseline {
  /** As {@link KeyRules#programKey}. */
  String programKey();
}
