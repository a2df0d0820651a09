package org.shardspark;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import org.shardspark.air.Machine;
import org.shardspark.internal.folder.FixedTables;
import org.shardspark.internal.folder.ProofSystems;
import org.shardspark.internal.folder.Trusted;
import org.shardspark.internal.folder.TrustedKey;
import org.shardspark.internal.folder.TrustedMachine;
import org.shardspark.internal.importer.Given;
import org.shardspark.internal.importer.GivenFixedTables;
import org.shardspark.internal.ownair.OwnJson;
import org.shardspark.internal.program.ConfiguredMachine;
import org.shardspark.internal.storage.HadoopFolder;

/**
 * What a verifier holds a folder of proofs to. It is immutable, and reads nothing until it is used.
 *
 * <p>Proofs of SP1's or OpenVM's virtual machine need nothing: compare {@link Proofs#programKey}
 * with that of your program, or require it here. OpenVM's extensions need {@link #withConfig}. Any
 * other machine needs {@link #withMachine}, or the key of an own AIR's batch. If it has
 * preprocessed columns, it needs the key or their tables.
 *
 * <pre>{@code
 * Trust trust = Trust.zkVms().withMachine(machine).withPreprocessed("bytes", Table.read("b.csv"));
 * shardspark.verify("proofs", trust);
 * }</pre>
 */
public final class Trust {
  private interface MachineSource {
    TrustedMachine read(Configuration hadoop, Supplier<Optional<String>> bridge);
  }

  private final @Nullable MachineSource machine;
  private final @Nullable String key;
  private final @Nullable String programKey;
  private final @Nullable Input baseline;
  private final Map<String, Table> tables;

  private Trust(
      @Nullable MachineSource machine,
      @Nullable String key,
      @Nullable String programKey,
      @Nullable Input baseline,
      Map<String, Table> tables) {
    this.machine = machine;
    this.key = key;
    this.programKey = programKey;
    this.baseline = baseline;
    this.tables = tables;
  }

  /** Any program on a virtual machine that this release knows. The other methods start from it. */
  public static Trust zkVms() {
    return new Trust(null, null, null, null, Map.of());
  }

  /** A copy that takes only this own AIR, in place of the virtual machines. */
  public Trust withMachine(Machine own) {
    return new Trust(
        (hadoop, bridge) -> new TrustedMachine(OwnJson.parse(own.toJson())),
        key,
        programKey,
        baseline,
        tables);
  }

  /** The same for the location of a batch's {@code machine.json.gz}, or of an own AIR's file. */
  public Trust withMachine(String location) {
    return new Trust(
        (hadoop, bridge) -> read(location, hadoop, TrustedMachine::new),
        key,
        programKey,
        baseline,
        tables);
  }

  /**
   * A copy that takes only the machine of this {@code openvm.toml}. OpenVM's bridge derives it, and
   * is found or built as for a program.
   */
  public Trust withConfig(Input toml) {
    return new Trust(
        (hadoop, bridge) ->
            ConfiguredMachine.of(toml.read("config", hadoop).asConfig(), bridge.get().orElse(null)),
        key,
        programKey,
        baseline,
        tables);
  }

  /**
   * A copy that takes only the {@code verifying.key} at this location. An own AIR's key binds its
   * machine too; that of an export from Plonky3 does not.
   */
  public Trust withKey(String location) {
    return new Trust(machine, location, programKey, baseline, tables);
  }

  /** A copy that takes only the program with this {@link Proofs#programKey}. */
  public Trust withProgramKey(String hexadecimal) {
    return new Trust(machine, key, hexadecimal, baseline, tables);
  }

  /**
   * A copy that holds OpenVM's {@code stark.proof} to the program and the machine of this {@code
   * baseline.json}. Make it yourself, since the one beside a proof is the prover's.
   */
  public Trust withBaseline(Input json) {
    return new Trust(machine, key, programKey, json, tables);
  }

  /**
   * A copy that takes only these preprocessed columns of a chip. The driver reads the table and
   * commits to it, so it is a file or is in memory.
   */
  public Trust withPreprocessed(String chip, Table table) {
    Map<String, Table> more = new HashMap<>(tables);
    more.put(chip, table);
    return new Trust(machine, key, programKey, baseline, more);
  }

  Trusted resolve(Configuration hadoop) {
    return resolve(hadoop, Optional::empty);
  }

  /** {@code bridge} gives its location, if the settings name one. */
  Trusted resolve(Configuration hadoop, Supplier<Optional<String>> bridge) {
    Function<List<String>, Map<String, Given>> given =
        chips ->
            tables.entrySet().stream()
                .collect(
                    Collectors.toMap(Map.Entry::getKey, each -> each.getValue().local(hadoop)));
    return new Trusted(
        Optional.ofNullable(machine).map(source -> source.read(hadoop, bridge)),
        Optional.ofNullable(key).map(location -> read(location, hadoop, TrustedKey::new)),
        Optional.ofNullable(programKey),
        Optional.ofNullable(baseline)
            .map(json -> json.read("baseline", hadoop).source())
            .map(file -> ProofSystems.readBaseline(file.folder(), file.name())),
        tables.isEmpty()
            ? Optional.empty()
            : Optional.<FixedTables>of(new GivenFixedTables(given)));
  }

  private static <T> T read(
      String location, Configuration hadoop, BiFunction<HadoopFolder, String, T> reader) {
    HadoopFolder file = HadoopFolder.at(location, hadoop);
    return reader.apply(file.parent(), file.name());
  }
}
