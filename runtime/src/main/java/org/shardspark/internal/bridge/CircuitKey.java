package org.shardspark.internal.bridge;

/**
 * The verifying key of a Groth16 or Plonk circuit.
 *
 * @param digest its SHA-256, whose first four bytes select a contract
 * @param published whether it is SP1's, and not that of a development setup
 */
public record CircuitKey(String digest, boolean published) {}
