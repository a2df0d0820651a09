package org.shardspark.internal.rows;

/** Names 64-bit words that any row may read, and that each witness supplies. */
public record SharedTable(String name) {}
