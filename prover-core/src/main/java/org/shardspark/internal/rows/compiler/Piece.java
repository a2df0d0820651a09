package org.shardspark.internal.rows.compiler;

import java.util.List;

/**
 * Code that fills consecutive columns of a row, and needs no other piece. Its columns and its fixed
 * words of the record count from its first, so pieces that differ only in those have equal steps.
 */
public record Piece(int firstColumn, int firstWord, int registers, List<Step> steps) {}
