package org.shardspark.internal.format;

import java.io.Serializable;

/** The digests by which an index names the files that all shards share. */
public record SetupDigests(String machine, String key, String preprocessed)
    implements Serializable {}
