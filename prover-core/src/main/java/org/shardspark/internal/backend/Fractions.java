package org.shardspark.internal.backend;

import java.util.List;
import org.shardspark.internal.field.Ext;

/** Two fractions for each lookup: entries 2i and 2i + 1 are those of lookup i. */
public record Fractions(List<Ext> numerators, List<Ext> denominators) {}
