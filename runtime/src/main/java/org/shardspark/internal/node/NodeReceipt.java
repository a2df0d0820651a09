package org.shardspark.internal.node;

import java.util.Map;

/**
 * Says that a verified node is in its place.
 *
 * @param millis the times of its steps, or none if an earlier run has made it
 */
public record NodeReceipt(Map<String, Double> millis) {}
