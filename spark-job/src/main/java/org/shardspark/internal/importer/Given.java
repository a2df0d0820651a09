package org.shardspark.internal.importer;

import java.util.List;
import java.util.Optional;
import org.shardspark.internal.table.Source;

/**
 * A table as a user gives it.
 *
 * @param order the columns that order a shard's rows, or none for the source's own order
 */
public record Given(Source source, List<String> order, Optional<String> shardColumn) {}
