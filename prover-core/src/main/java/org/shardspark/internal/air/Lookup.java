package org.shardspark.internal.air;

import java.util.List;

/** A tuple that each row sends to or receives from a bus. Multiplicity and values are nodes. */
public record Lookup(int bus, boolean send, int multiplicity, List<Integer> values) {}
