package org.shardspark.internal.folder;

import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.Folder;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.format.Sha256;
import org.shardspark.internal.system.KeyedMachine;
import org.shardspark.internal.system.ProofSystem;

/** A key that no index lists, of the program that the user expects. */
public final class TrustedKey {
  private final FolderReader files;
  private final String name;
  private final byte[] bytes;

  public TrustedKey(Folder folder, String name) {
    this.files = new FolderReader(folder, "Name the " + FileNames.KEY + " of a batch.");
    this.name = name;
    this.bytes = files.parse(name, ProofSystems::keyBytes);
  }

  public String digest() {
    return Sha256.of(bytes);
  }

  String finalProgramKey() {
    return files.attempt(name, () -> ProofSystems.finalProgramKey(bytes));
  }

  /** Throws {@link BadInputException} if the file is no key of any proof system. */
  public boolean isOf(KeyedMachine keyedMachine) {
    ProofSystem system = ProofSystems.ofKey(bytes, keyedMachine.system());
    return keyedMachine.key().equals(files.attempt(name, () -> system.decodeKey(bytes)));
  }
}
