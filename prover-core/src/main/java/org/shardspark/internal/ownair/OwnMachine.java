package org.shardspark.internal.ownair;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.air.Links;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.format.MalformedException;

/**
 * A user's own AIR, as {@code docs/own-airs.md} has it. It belongs to no field.
 *
 * @param system the label of the proof system that the user asks for, or empty
 */
public record OwnMachine(
    String name, String system, List<String> publicValues, List<Link> links, List<OwnChip> chips)
    implements Serializable {
  /** A {@link Links.Pair} by the names of its public values. */
  public record Link(String start, String end, @Nullable Long first, @Nullable Long last)
      implements Serializable {}

  public Optional<OwnChip> chip(String chipName) {
    return chips.stream().filter(chip -> chip.name().equals(chipName)).findFirst();
  }

  public OwnMachine withSystem(String label) {
    return new OwnMachine(name, label, publicValues, links, chips);
  }

  /** The names of all that a shard shows: the public values, and with links its numbering. */
  public List<String> shardValues() {
    return links.isEmpty()
        ? publicValues
        : Stream.concat(publicValues.stream(), Links.NUMBERING.stream()).toList();
  }

  /** Each shard's {@link #shardValues}, given its public values. */
  public List<List<Integer>> numbered(List<List<Integer>> shards) {
    return links.isEmpty()
        ? shards
        : IntStream.range(0, shards.size())
            .mapToObj(
                shard ->
                    Stream.concat(shards.get(shard).stream(), Stream.of(shard, shards.size()))
                        .toList())
            .toList();
  }

  /** Throws {@link MalformedException} if a link fixes a value that is outside the field. */
  public Optional<Links> linksIn(Field field) {
    List<Links.Pair> pairs =
        links.stream()
            .map(
                link ->
                    new Links.Pair(
                        publicValues.indexOf(link.start()),
                        publicValues.indexOf(link.end()),
                        element(link.start(), link.first(), field),
                        element(link.end(), link.last(), field)))
            .toList();
    int shard = publicValues.size();
    return pairs.isEmpty() ? Optional.empty() : Optional.of(new Links(shard, shard + 1, pairs));
  }

  /** The names of the buses, in the order of their first use. */
  public List<String> buses() {
    return chips.stream()
        .flatMap(chip -> chip.lookups().stream())
        .map(OwnChip.Message::bus)
        .distinct()
        .toList();
  }

  private static Optional<Integer> element(String name, @Nullable Long value, Field field) {
    if (value != null && (value <= -field.p() || value >= field.p())) {
      throw new MalformedException(
          "a link fixes \"%s\" at %s, which is past the field's prime, %s"
              .formatted(name, value, field.p()));
    }
    return Optional.ofNullable(value).map(fixed -> Math.floorMod(fixed, field.p()));
  }
}
