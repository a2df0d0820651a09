package org.shardspark.internal.air;

import java.util.List;

/**
 * A tuple that each row sends to or receives from a bus. Multiplicity and values are nodes.
 *
 * @param busName for people, or empty. Buses that share a number, and differ by a tag in their
 *     tuples, may each have their own
 * @param name for people, or empty
 */
public record Lookup(
    int bus, boolean send, int multiplicity, List<Integer> values, String busName, String name) {
  public Lookup(int bus, boolean send, int multiplicity, List<Integer> values) {
    this(bus, send, multiplicity, values, "", "");
  }

  /** Another lookup under the same names. */
  public Lookup as(int bus, boolean send, int multiplicity, List<Integer> values) {
    return new Lookup(bus, send, multiplicity, values, busName, name);
  }
}
