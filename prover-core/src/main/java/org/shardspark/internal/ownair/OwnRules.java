package org.shardspark.internal.ownair;

import static org.shardspark.internal.format.MalformedException.require;
import static org.shardspark.internal.format.MalformedException.requireRange;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.format.Limits;
import org.shardspark.internal.format.MalformedException;

/** What an {@link OwnMachine} must meet in any proof system. */
public final class OwnRules {
  /** The chip that a proof system may add. */
  public static final String ANCHOR = "(anchor)";

  /** OpenVM's presets allow 128 elements in a tuple, with its bus. */
  public static final int MAX_TUPLE = 127;

  private static final int MAX_CHIPS = 1000;
  private static final int MAX_COLUMNS = 1 << 17;
  private static final int MAX_LOOKUPS = 1 << 15;
  private static final int MAX_PUBLIC_VALUES = 1 << 10;
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cs}]");

  private OwnRules() {}

  /** Throws {@link MalformedException}. */
  static void check(OwnMachine machine) {
    checkName("the machine", machine.name());
    checkSizes(machine);
    checkNames("a public value", machine.shardValues().stream());
    machine.links().forEach(link -> checkLink(link, machine.publicValues()));
    checkNames("a chip", machine.chips().stream().map(OwnChip::name));
    require(machine.chip(ANCHOR).isEmpty(), "the chip name " + ANCHOR + " is reserved");
    machine.chips().forEach(chip -> checkChip(chip, machine.shardValues()));
    checkBuses(machine);
    // Whether the expressions make sense does not depend on the field.
    List<CompiledChip> unused = ChipCompiler.compile(machine, Field.KOALA_BEAR);
  }

  private static void checkSizes(OwnMachine machine) {
    List<OwnChip> chips = machine.chips();
    requireRange("the number of chips", chips.size(), 1, MAX_CHIPS);
    int columns = chips.stream().mapToInt(OwnChip::width).sum();
    requireRange("the number of columns", columns, 0, MAX_COLUMNS);
    int lookups = chips.stream().mapToInt(chip -> chip.lookups().size()).sum();
    requireRange("the number of lookups", lookups, 0, MAX_LOOKUPS);
    int publicValues = machine.publicValues().size();
    requireRange("the number of public values", publicValues, 0, MAX_PUBLIC_VALUES);
    requireRange("the number of links", machine.links().size(), 0, MAX_PUBLIC_VALUES);
  }

  private static void checkLink(OwnMachine.Link link, List<String> publicValues) {
    for (String name : List.of(link.start(), link.end())) {
      checkName("a link's public value", name);
      require(
          publicValues.contains(name), "a link names \"" + name + "\", which is no public value");
    }
  }

  private static void checkChip(OwnChip chip, List<String> publicValues) {
    require(!chip.columns().isEmpty(), chip + " needs a column that is not preprocessed");
    List<String> definitions = chip.definitions().stream().map(OwnChip.Formula::name).toList();
    checkNames(
        "a column, definition or public value of " + chip,
        Stream.of(publicValues, chip.columns(), chip.preprocessedColumns(), definitions)
            .flatMap(List::stream));
    checkNames("a constraint of " + chip, chip.constraints().stream().map(OwnChip.Formula::name));
    for (OwnChip.Message lookup : chip.lookups()) {
      checkName("a bus of " + chip, lookup.bus());
      checkName("a lookup of " + chip, lookup.name());
      String what = "the number of values in " + chip.describe("lookup", lookup.name());
      requireRange(what, lookup.values().size(), 1, MAX_TUPLE);
    }
  }

  /** SP1 would take a tuple for a longer one that goes on with zeros. */
  private static void checkBuses(OwnMachine machine) {
    Map<String, Integer> lengths = new HashMap<>();
    for (OwnChip chip : machine.chips()) {
      for (OwnChip.Message lookup : chip.lookups()) {
        int length = lookup.values().size();
        int first = lengths.computeIfAbsent(lookup.bus(), bus -> length);
        require(
            length == first,
            "the tuple in %s has length %d, and the first on the bus \"%s\" has length %d"
                .formatted(chip.describe("lookup", lookup.name()), length, lookup.bus(), first));
      }
    }
  }

  private static void checkNames(String owner, Stream<String> names) {
    Set<String> seen = new HashSet<>();
    for (String name : names.toList()) {
      checkName(owner, name);
      if (!seen.add(name)) {
        throw new MalformedException("\"" + name + "\" names " + owner + " twice");
      }
    }
  }

  private static void checkName(String owner, String name) {
    int bytes = name.getBytes(StandardCharsets.UTF_8).length;
    if (bytes == 0 || bytes > Limits.MAX_NAME_BYTES || UNPRINTABLE.matcher(name).find()) {
      throw new MalformedException(
          "the name of %s must have 1 to %d bytes and no control character"
              .formatted(owner, Limits.MAX_NAME_BYTES));
    }
  }
}
