package org.shardspark.internal.trace;

import java.nio.ByteBuffer;
import java.util.List;

/**
 * The contents of a trace file, checked but not unpacked. {@code body} is little-endian, starts at
 * index 0 and is laid out as {@code docs/formats.md} says.
 */
public record PackedTrace(List<Integer> publicValues, List<PackedTable> tables, ByteBuffer body) {}
