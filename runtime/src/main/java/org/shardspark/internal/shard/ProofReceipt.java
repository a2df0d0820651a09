package org.shardspark.internal.shard;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.format.Manifest;

/**
 * Says that a verified proof is in its place. It takes about 2 KB.
 *
 * @param choice which executor chose which device and why, or null for an earlier run's proof
 */
public record ProofReceipt(
    Manifest.Shard entry, List<Integer> publicValues, @Nullable String choice) {}
