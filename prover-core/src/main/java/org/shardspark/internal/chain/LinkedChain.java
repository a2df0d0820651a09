package org.shardspark.internal.chain;

import java.util.List;
import java.util.Optional;
import org.shardspark.internal.air.Links;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.format.Printable;

/** The rules across the shards of an own AIR that has links. */
public final class LinkedChain implements Chain {
  private final Links links;
  private final List<String> names;
  private final Field field;
  private List<Integer> previous = List.of();
  private Optional<InvalidException> misplaced = Optional.empty();

  /** Each public value has a name, which may be the empty one. */
  public LinkedChain(Links links, List<String> names, Field field) {
    this.links = links;
    this.names = names;
    this.field = field;
  }

  @Override
  public void add(int shard, List<Integer> publicValues) {
    links.pairs().forEach(pair -> checkStart(pair, shard, publicValues));
    int number = publicValues.get(links.shard());
    int count = publicValues.get(links.shards());
    if (misplaced.isEmpty()
        && (number != shard || (shard > 0 && count != previous.get(links.shards())))) {
      misplaced =
          Optional.of(
              Chain.misfit(shard, "it was made as shard %s of %s".formatted(number, count)));
    }
    previous = publicValues;
  }

  /** The numbering is judged last, since the user's own values say more. */
  @Override
  public void finish(int lastShard) {
    for (Links.Pair pair : links.pairs()) {
      int found = previous.get(pair.end());
      int due = pair.last().orElse(found);
      Chain.requireAtEnd(
          found == due,
          lastShard,
          "it has %s, and the machine ends at %s"
              .formatted(describe(pair.end(), found), shown(due)));
    }
    if (misplaced.isPresent()) {
      throw misplaced.get();
    }
    int count = previous.get(links.shards());
    Chain.requireAtEnd(
        count == lastShard + 1, lastShard, "that was made as one of " + count + " shards");
  }

  private void checkStart(Links.Pair pair, int shard, List<Integer> publicValues) {
    int found = publicValues.get(pair.start());
    int due = shard == 0 ? pair.first().orElse(found) : previous.get(pair.end());
    if (found != due) {
      String source =
          shard == 0
              ? "the machine starts at " + shown(due)
              : "shard %s has %s".formatted(shard - 1, describe(pair.end(), due));
      throw Chain.misfit(shard, "it has " + describe(pair.start(), found) + ", and " + source);
    }
  }

  private String describe(int place, int value) {
    String name = names.get(place);
    return (name.isEmpty() ? "public[" + place + "]" : Printable.of(name)) + " = " + shown(value);
  }

  private int shown(int value) {
    return Field.shown(value, field.p());
  }
}
