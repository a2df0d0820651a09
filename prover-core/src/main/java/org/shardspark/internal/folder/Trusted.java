package org.shardspark.internal.folder;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.cpu.CpuBackend;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.format.Printable;
import org.shardspark.internal.ownair.OwnMachine;
import org.shardspark.internal.system.Baseline;
import org.shardspark.internal.system.KeyRules;

/**
 * What a verifier brings. The prover wrote a folder's machine and key, so each must follow from
 * this, or be a zkVM's, whose program key the verifier is then told.
 */
public record Trusted(
    Optional<TrustedMachine> machine,
    Optional<TrustedKey> key,
    Optional<String> programKey,
    Optional<Baseline> baseline,
    Optional<FixedTables> tables) {
  /** As it may be pasted: in either case, in quotes, and without its prefix. */
  private static final Pattern PROGRAM_KEY =
      Pattern.compile("\\s*([\"']?)(?:0x)?([0-9a-f]{64})\\1\\s*");

  public Trusted {
    programKey = programKey.map(Trusted::canonical);
  }

  /**
   * The program key to which a proof in one file is held. Throws {@link BadInputException} unless
   * this names one program, and nothing else.
   */
  public String soleProgramKey() {
    require(
        machine.isEmpty() && tables.isEmpty(),
        "A proof in one file is of a zkVM's machine. Leave out --machine, --config and --preprocessed; OpenVM's extensions take --baseline.");
    List<String> keys =
        Stream.of(
                programKey,
                key.map(TrustedKey::finalProgramKey),
                baseline.map(Baseline::programKey))
            .flatMap(Optional::stream)
            .distinct()
            .toList();
    require(
        !keys.isEmpty(),
        "Anyone can prove some program, so say which you expect. Give its key with --program-key;"
            + " 'shardspark execute --elf FILE' prints it. For OpenVM, --baseline serves too.");
    require(
        keys.size() == 1,
        "Two of --key, --program-key and --baseline name different programs. Give one.");
    return keys.get(0);
  }

  /**
   * Throws {@link InvalidException} if the proofs are of something else, and {@link
   * BadInputException} if this is too little to tell. It verifies no proof.
   */
  public void check(ProofFolder proofs) {
    machine.ifPresent(trusted -> trusted.check(proofs));
    if (key.isPresent() && !key.get().isOf(proofs.keyedMachine())) {
      throw anotherProgram(proofs, "key", proofs.keyDigest(), key.get().digest());
    }
    Optional<String> found = proofs.keyRules().programKey();
    if (programKey.isPresent() && !programKey.equals(found)) {
      String shown = found.orElse("none, as its machine is no known zkVM's");
      throw anotherProgram(proofs, "program key", shown, programKey.get());
    }
    if (found.isPresent()) {
      requireTrustedExtensions(proofs);
      checkZkVm(proofs);
    } else {
      checkOtherMachine(proofs);
    }
  }

  /** The program key leaves open the extensions, and so the moduli that the program works in. */
  private void requireTrustedExtensions(ProofFolder proofs) {
    require(
        proofs.keyRules().isKnown() || (machine.isPresent() && own().isEmpty()),
        "The machine of %s calls itself OpenVM's with extensions, and its prover may have chosen any"
                .formatted(proofs)
            + " constraints. Give the program's openvm.toml with --config, or the machine.json.gz"
            + " of a run of your own with --machine.");
  }

  private void checkZkVm(ProofFolder proofs) {
    require(
        tables.isEmpty(),
        "A zkVM's preprocessed columns follow from its program. Leave out --preprocessed.");
    if (key.isEmpty() || programKey.isPresent()) {
      judgeKey(proofs, () -> proofs.keyRules().checkBeyondProgramKey(proofs.readProof(0)));
    }
  }

  private void checkOtherMachine(ProofFolder proofs) {
    require(
        machine.isPresent() || key.isPresent(),
        "The machine of %s is no known zkVM's, so its prover may have chosen any constraints. Give"
                .formatted(proofs)
            + " the machine that you expect with --machine, or an own AIR's key with --key.");
    // Only a batch's machine file is compared byte for byte; an own AIR's leaves the heights open.
    boolean needsBinding = machine.isEmpty() || own().isPresent();
    if (needsBinding && !proofs.keyRules().bindsMachine()) {
      throw new InvalidException(
          "The machine of %s is no known zkVM's, and is not the one that the key was made for."
                  .formatted(proofs)
              + (machine.isPresent()
                  ? " Have the batch imported and proved again."
                  : " If its keys bind no machine, as those of exports from Plonky3 do not, give"
                      + " your batch's machine.json.gz with --machine."));
    }
    if (key.isEmpty() || tables.isPresent()) {
      recomputeKey(proofs);
    }
  }

  private void recomputeKey(ProofFolder proofs) {
    require(
        !proofs.keyedMachine().runsPrograms(),
        "This machine runs programs, and only a key says which. Give your batch's verifying.key"
            + " with --key, and no --preprocessed.");
    KeyRules rules = proofs.keyRules();
    Map<String, List<String>> names = new LinkedHashMap<>();
    rules.fixedChips().forEach(chip -> names.put(chip.name(), columnNames(chip)));
    require(
        names.isEmpty() || tables.isPresent(),
        "The prover may have chosen any cells for the preprocessed columns of %s. Give your own"
                .formatted(Printable.of(names.keySet().toString()))
            + " tables with --preprocessed CHIP=FILE, or your batch's verifying.key with --key.");
    Map<String, List<int[]>> columns =
        tables.map(given -> given.read(names, proofs.keyedMachine().field())).orElse(Map.of());
    try (Backend cpu = new CpuBackend(Runtime.getRuntime().availableProcessors())) {
      judgeKey(proofs, () -> rules.checkFollowsFrom(columns, cpu));
    }
  }

  /** The folder's own names count only where its machine file is known to be the caller's. */
  private List<String> columnNames(Chip chip) {
    return own()
        .map(own -> own.chip(chip.name()).orElseThrow().preprocessedColumns())
        .orElseGet(
            () -> chip.distinctColumnNames(List.of()).subList(chip.mainWidth(), chip.width()));
  }

  private Optional<OwnMachine> own() {
    return machine.flatMap(TrustedMachine::own);
  }

  private static String canonical(String programKey) {
    Matcher pasted = PROGRAM_KEY.matcher(programKey.toLowerCase(Locale.ROOT));
    require(
        pasted.matches(), "A program key is 0x and 64 hexadecimal digits. Copy the whole of it.");
    return "0x" + pasted.group(2);
  }

  private static void judgeKey(ProofFolder proofs, Runnable check) {
    try {
      check.run();
    } catch (MalformedException e) {
      throw new InvalidException(
          "The key of %s is rejected: %s. Check what you gave, or give the key of a batch that you"
                  .formatted(proofs, e.getMessage())
              + " made with --key.",
          e);
    }
  }

  private static InvalidException anotherProgram(
      ProofFolder proofs, String what, String found, String trusted) {
    return new InvalidException(
        "%s holds proofs of another program: its %s is %s, and the trusted one is %s."
            .formatted(proofs, what, found, trusted));
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new BadInputException(problem);
    }
  }
}
