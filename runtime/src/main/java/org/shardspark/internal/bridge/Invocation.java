package org.shardspark.internal.bridge;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * How a program is to be executed.
 *
 * @param elfName what messages call the program
 * @param stdinFormat as the bridge names it, or null if the user has stated none
 * @param maxShards of core shards
 * @param allowsProofs whether it may verify other proofs, which core proofs alone do not back
 */
public record Invocation(
    String elfName,
    @Nullable String stdinFormat,
    long maxCycles,
    int maxShards,
    boolean allowsProofs)
    implements Serializable {}
