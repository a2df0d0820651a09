package org.shardspark.internal.air;

/**
 * A node of a constraint DAG. For an operation, {@code a} and {@code b} are indices of earlier
 * nodes; for a leaf, {@code a} is its value, public value or column. What is not used is zero.
 */
public record Node(Op op, int a, int b) {}
