package org.shardspark.internal.folder;

import static org.shardspark.internal.format.MalformedException.require;

import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.Folder;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.format.MachineFile;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.ownair.OwnJson;
import org.shardspark.internal.ownair.OwnMachine;
import org.shardspark.internal.system.KeyedMachine;
import org.shardspark.internal.system.Lowering;
import org.shardspark.internal.system.MachineIdentity;

/** The machine that the user expects: a user's own AIR, or the machine file of a batch. */
public final class TrustedMachine {
  private final String description;

  /** Throws {@link MalformedException} with a clause about the folder's machine. */
  private final Consumer<ProofFolder> comparison;

  private final Optional<OwnMachine> own;

  /** A name that ends in {@code .gz} is that of a batch's machine file. */
  public TrustedMachine(Folder folder, String name) {
    this.description = folder.describe(name);
    if (name.endsWith(".gz")) {
      String digest =
          new FolderReader(folder, "Name the " + FileNames.MACHINE + " of a batch.")
              .parse(name, MachineFile::digest);
      this.comparison = proofs -> require(proofs.machineDigest().equals(digest), "it is another");
      this.own = Optional.empty();
    } else {
      OwnMachine own = OwnJson.read(folder, name);
      this.comparison = proofs -> compare(own, proofs.keyedMachine());
      this.own = Optional.of(own);
    }
  }

  public TrustedMachine(OwnMachine own) {
    this.description = "\"" + own.name() + "\"";
    this.comparison = proofs -> compare(own, proofs.keyedMachine());
    this.own = Optional.of(own);
  }

  private TrustedMachine(String description, Consumer<ProofFolder> comparison) {
    this.description = description;
    this.comparison = comparison;
    this.own = Optional.empty();
  }

  /**
   * That of an {@code openvm.toml}. Only the stacking height is taken from the proofs, and every
   * height gives the same security.
   */
  public static TrustedMachine configured(String name, IntFunction<MachineIdentity> atHeight) {
    return new TrustedMachine(
        name, proofs -> require(ProofSystems.isOpenVmMachine(proofs, atHeight), "it is another"));
  }

  /**
   * Its names are the ones to show. The folder's machine may have others, of its prover's choice.
   */
  public Optional<OwnMachine> own() {
    return own;
  }

  /** Throws {@link InvalidException} unless the proofs are for this machine. */
  public void check(ProofFolder proofs) {
    try {
      comparison.accept(proofs);
    } catch (MalformedException e) {
      throw new InvalidException(
          "The proofs' machine is not that of %s: %s. Name the machine that was proved%s."
              .formatted(description, e.getMessage(), own.isPresent() ? ", with its system" : ""),
          e);
    }
  }

  /** The prover does not choose the system: equations mean something else in another field. */
  private static void compare(OwnMachine own, KeyedMachine keyedMachine) {
    Lowering expected = ProofSystems.lower(own);
    require(
        expected.system().equals(keyedMachine.system()),
        "it is of the system %s, whose prime is not %s's"
            .formatted(keyedMachine.system().label(), expected.system().label()));
    expected.requireSame(keyedMachine);
  }
}
