package org.shardspark.internal.bridge;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * How a program is to be executed.
 *
 * @param elfName what messages call the program
 * @param stdinFormat as the bridge names it, or null if the user has stated none
 * @param maxShards of core shards
 */
public record Invocation(
    String elfName, @Nullable String stdinFormat, long maxCycles, int maxShards)
    implements Serializable {}
