package org.shardspark.internal.system;

/**
 * The soundness of a proof.
 *
 * @param basis says where the bits come from, in words that can follow "100 bits"
 */
public record Security(int bits, String basis) {}
