package org.shardspark.air;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.folder.OwnBatch;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.ownair.OwnChip;
import org.shardspark.internal.ownair.OwnJson;
import org.shardspark.internal.ownair.OwnMachine;
import org.shardspark.internal.ownair.Tokens;

/**
 * An own AIR that one of the proof systems can prove. It is immutable. See {@link
 * org.shardspark.air} for an example.
 */
public final class Machine {
  private final OwnBatch lowered;

  private Machine(Supplier<OwnMachine> source) {
    try {
      this.lowered = new OwnBatch(source.get());
    } catch (BadInputException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  public static Builder builder(String name) {
    return new Builder(name);
  }

  /**
   * Reads the text of a machine file.
   *
   * @throws IllegalArgumentException as {@link Builder#build} does, or if it is no machine file
   */
  public static Machine fromJson(String json) {
    return new Machine(() -> OwnJson.parse(json));
  }

  /**
   * Reads a machine file.
   *
   * @throws IllegalArgumentException as {@link #fromJson} does, or if the file is missing
   * @throws IOException if the storage fails
   */
  public static Machine load(Path file) throws IOException {
    try {
      return new Machine(() -> OwnJson.read(new LocalFolder(file), ""));
    } catch (UncheckedIOException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  /** The text of its machine file. */
  public String toJson() {
    return OwnJson.print(lowered.machine());
  }

  /** Writes its machine file, over any that is there. */
  public void save(Path file) throws IOException {
    Files.writeString(file, toJson());
  }

  public String name() {
    return lowered.machine().name();
  }

  /**
   * The proof system that proves it: the one that was asked for, or else {@code "sp1"} if that can,
   * and otherwise {@code "openvm"}, in which a table's height is a power of two.
   */
  public String system() {
    return lowered.system();
  }

  /** The prime of that system's field. Cells and public values are below it. */
  public long modulus() {
    return lowered.field().p();
  }

  /** Collects the chips and public values of a machine. It is for one thread. */
  public static final class Builder {
    private final String name;
    private final Map<Expression, String> publicValues = new LinkedHashMap<>();
    private final List<Link> links = new ArrayList<>();
    private final List<Chip> chips = new ArrayList<>();
    private String system = "";

    private Builder(String name) {
      this.name = Objects.requireNonNull(name);
    }

    /** Asks for a proof system, {@code "sp1"} or {@code "openvm"}, and so fixes the field. */
    public Builder system(String system) {
      this.system = Objects.requireNonNull(system);
      return this;
    }

    /** Adds a value that each shard has, that its proof shows, and that any chip may read. */
    public Expression publicValue(String name) {
      Expression value = new Expression(Tokens.spell(name), this);
      publicValues.put(value, name);
      return value;
    }

    /**
     * Requires that each shard's {@code start} is the {@code end} of the shard before it. The
     * shards of a machine with a link are one run, and none can be left out, repeated or moved.
     *
     * @throws IllegalArgumentException unless both came from {@link #publicValue}
     */
    public Link link(Expression start, Expression end) {
      Link link = new Link(nameOf(start), nameOf(end));
      links.add(link);
      return link;
    }

    /** Adds a chip, which has no columns yet. */
    public Chip chip(String name) {
      Chip chip = new Chip(name);
      chips.add(chip);
      return chip;
    }

    /**
     * The machine as it is now.
     *
     * @throws IllegalArgumentException if a name is empty or repeated, or if the proof system lacks
     *     the degree or a feature that a constraint or a lookup needs. The message names it
     */
    public Machine build() {
      List<String> names = List.copyOf(publicValues.values());
      List<OwnMachine.Link> linked = links.stream().map(Link::describe).toList();
      List<OwnChip> described = chips.stream().map(chip -> chip.describe(this, names)).toList();
      return fromJson(OwnJson.print(new OwnMachine(name, system, names, linked, described)));
    }

    private String nameOf(Expression publicValue) {
      String found = publicValues.get(publicValue);
      if (found == null) {
        throw new IllegalArgumentException(
            "A link joins two public values of its machine. Tie a column to one with a constraint.");
      }
      return found;
    }
  }
}
