package org.shardspark.internal.service.state;

/**
 * An ELF or an {@code SP1Stdin} that has arrived whole, and lies unpacked in {@code uploads/}.
 *
 * @param proofs how many an input holds for its guest to verify
 */
public record Upload(
    String file, String digest, long bytes, long proofs, String signer, long storedMillis) {}
