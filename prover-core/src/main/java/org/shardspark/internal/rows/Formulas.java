package org.shardspark.internal.rows;

import java.util.List;

/**
 * Straight-line code for one kind of row. Some terms may be of no use to any column.
 *
 * @param cells for each column the index of its term, whose value is below p
 */
public record Formulas(List<Term> terms, List<Integer> cells) {}
