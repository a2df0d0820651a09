package org.shardspark.internal.folder;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.Folder;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.format.MachineFile;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.format.Sha256;
import org.shardspark.internal.openvm.OpenVm;
import org.shardspark.internal.openvm.OpenVmFinalProof;
import org.shardspark.internal.openvm.OpenVmKeyedMachine;
import org.shardspark.internal.openvm.compressed.StarkBaseline;
import org.shardspark.internal.openvm.compressed.StarkProof;
import org.shardspark.internal.ownair.OwnMachine;
import org.shardspark.internal.sp1.Sp1;
import org.shardspark.internal.sp1.Sp1FinalProofs;
import org.shardspark.internal.system.Baseline;
import org.shardspark.internal.system.FinalProof;
import org.shardspark.internal.system.KeyedMachine;
import org.shardspark.internal.system.Lowering;
import org.shardspark.internal.system.MachineIdentity;
import org.shardspark.internal.system.ProofSystem;

/** The one place that names the proof systems. */
public final class ProofSystems {
  private static final Map<String, ProofSystem> BY_LABEL =
      Stream.<ProofSystem>of(Sp1.SYSTEM, OpenVm.SYSTEM)
          .collect(Collectors.toMap(ProofSystem::label, system -> system));

  private ProofSystems() {}

  /** Throws {@link BadInputException} for an unknown label. */
  public static ProofSystem of(String label) {
    ProofSystem system = BY_LABEL.get(label);
    if (system == null) {
      throw new BadInputException(
          "'%s' is no proof system. Use one of %s."
              .formatted(label, new TreeSet<>(BY_LABEL.keySet())));
    }
    return system;
  }

  public static Field fieldOf(String label) {
    return of(label).field();
  }

  /** The system that runs guests of an ELF class. */
  public static ProofSystem ofElf(int bits) {
    return BY_LABEL.values().stream()
        .filter(system -> system.elfBits() == bits)
        .findFirst()
        .orElseThrow();
  }

  /** Whether a machine of this name could be taken for a zkVM's. */
  public static boolean namesAZkVm(String name) {
    return BY_LABEL.values().stream().anyMatch(system -> name.contains(system.zkVmName()));
  }

  /** It throws as {@link Sp1FinalProofs#read} does. Only OpenVM's file is JSON. */
  public static FinalProof readFinalProof(InputStream input) throws IOException {
    PushbackInputStream file = new PushbackInputStream(input, StarkProof.HEAD_BYTES);
    byte[] head = file.readNBytes(StarkProof.HEAD_BYTES);
    file.unread(head);
    return StarkProof.isJson(head)
        ? new OpenVmFinalProof(StarkProof.read(file))
        : Sp1FinalProofs.read(file);
  }

  /** Throws {@link BadInputException} if the file is none. */
  public static Baseline readBaseline(Folder folder, String name) {
    return new FolderReader(
            folder,
            "Name the file that 'cargo openvm commit' or 'shardspark-openvm baseline' has written.")
        .parse(name, StarkBaseline::read);
  }

  /** Of the program with this key, as a final proof names it. */
  static String finalProgramKey(byte[] key) throws IOException {
    return OpenVm.SYSTEM.recognisesKey(key)
        ? OpenVmFinalProof.programKey(key)
        : Sp1FinalProofs.programKey(key);
  }

  /** Whether the proofs are for the machine that is expected at their logarithmic height. */
  static boolean isOpenVmMachine(ProofFolder proofs, IntFunction<MachineIdentity> atHeight) {
    return proofs.keyedMachine() instanceof OpenVmKeyedMachine found
        && atHeight
            .apply(found.parameters().logStackingHeight())
            .equals(new MachineIdentity(proofs.machineDigest(), found.key().preHash().words()));
  }

  /** Reads a folder's machine and key, in the system that the machine names. */
  static KeyedMachine read(FolderReader files, String machineDigest, String keyDigest) {
    ProofSystem system =
        files.parse(FileNames.MACHINE, input -> MachineFile.system(input, BY_LABEL));
    byte[] key =
        files.parse(
            FileNames.KEY,
            input -> {
              byte[] bytes = keyBytes(input);
              // A key that is cut short is reported as that, and not as one that was replaced.
              Object unused = system.decodeKey(bytes);
              Sha256.requireListed(Sha256.of(bytes), keyDigest);
              return bytes;
            });
    ProofSystem.Unkeyed machine =
        files.parse(FileNames.MACHINE, input -> system.readMachine(input, machineDigest));
    return files.attempt(FileNames.KEY, () -> machine.withKey(key));
  }

  /**
   * In the system that it asks for. Else in SP1's, which takes any height, if that can prove it.
   */
  static Lowering lower(OwnMachine machine) {
    if (!machine.system().isEmpty()) {
      ProofSystem asked = BY_LABEL.get(machine.system());
      if (asked == null) {
        throw new MalformedException("its system is none of " + new TreeSet<>(BY_LABEL.keySet()));
      }
      return asked.lower(machine);
    }
    return Sp1.SYSTEM.canProve(machine) ? Sp1.SYSTEM.lower(machine) : OpenVm.SYSTEM.lower(machine);
  }

  /** All of a key's file, or enough of a longer one for it to be refused. */
  static byte[] keyBytes(InputStream input) throws IOException {
    return input.readNBytes(ProofSystem.MAX_KEY_BYTES + 1);
  }

  /** The system to read a key with: the expected one, unless only another recognises it. */
  static ProofSystem ofKey(byte[] bytes, ProofSystem expected) {
    return Stream.concat(Stream.of(expected), BY_LABEL.values().stream())
        .filter(system -> system.recognisesKey(bytes))
        .findFirst()
        .orElse(expected);
  }
}
