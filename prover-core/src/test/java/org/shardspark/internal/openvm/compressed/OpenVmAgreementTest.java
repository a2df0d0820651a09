package org.shardspark.internal.openvm.compressed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.Folder;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.format.HeldFiles;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.testing.Changes;
import org.shardspark.internal.testing.machines.StoredStark;

/**
 * Our verdict on a compressed proof against OpenVM's own, on seeded changes. It needs OpenVM's
 * bridge. Any change to a public value breaks the STARK, so the other rules are also compared
 * alone.
 */
class OpenVmAgreementTest {
  private static final long SEED = Long.getLong("openvm.seed", 1);

  /** Of the first chip's public values. */
  private static final int DEPTH = 1 + 6 * Digest.LENGTH;

  private record Case(String change, String proof, String baseline) {}

  private final Random random = new Random(SEED);
  private final Path folder =
      Path.of(System.getProperty("openvm.compressed", StoredStark.FOLDER.toString()));
  private final FolderReader files = new FolderReader(new LocalFolder(folder), "");
  private final StarkProof proof = files.parse(FileNames.STARK_PROOF, StarkProof::read);
  private final StarkBaseline baseline = files.parse(FileNames.BASELINE, StarkBaseline::read);

  @TempDir Path work;

  @Test
  void onChangesToTheProofItsValuesItsBaselineAndTheirSpelling() throws Exception {
    Path judge = judgeOrSkip();
    List<Case> cases =
        Stream.of(
                Stream.of(caseOf("none", proof, baseline)),
                ofFields(),
                ofValues(proof),
                ofDepths(),
                ofBaseline(proof),
                ofBaseline(atDepth(2)),
                ofSpelling())
            .flatMap(each -> each)
            .toList();

    List<String> theirs = theirVerdicts(judge, cases);
    List<String> ours = cases.parallelStream().map(OpenVmAgreementTest::ourVerdict).toList();
    assertThat(theirs).startsWith("true true").contains("false true", "false false");
    assertThat(
            IntStream.range(0, cases.size())
                .filter(i -> !agree(ours.get(i), theirs.get(i)))
                .mapToObj(
                    i -> "%s: %s, %s".formatted(cases.get(i).change(), ours.get(i), theirs.get(i))))
        .isEmpty();
  }

  /** A false STARK may already fail in one decoder, where the other leaves it to the verifier. */
  private static boolean agree(String ours, String theirs) {
    return ours.equals(theirs) || (ours.equals("undecoded") && theirs.startsWith("false"));
  }

  private Stream<Case> ofFields() {
    return new Changes(BABY_BEAR, random)
        .of(proof)
        .flatMap(change -> encodable(change.place(), (StarkProof) change.value()));
  }

  /** Each that is not a digest's, and a seeded part of the others. */
  private Stream<Case> ofValues(StarkProof original) {
    Set<List<Integer>> scalars =
        Set.of(
            List.of(0, 0),
            List.of(0, DEPTH),
            List.of(1, 8),
            List.of(1, 9),
            List.of(1, 10),
            List.of(1, 11));
    return Stream.of(0, 1)
        .flatMap(
            chip ->
                IntStream.range(0, valuesOf(original, chip).size())
                    .filter(i -> scalars.contains(List.of(chip, i)) || random.nextInt(3) == 0)
                    .mapToObj(
                        i -> {
                          List<Integer> values = valuesOf(original, chip);
                          values.set(i, BABY_BEAR.add(values.get(i), 1));
                          String change = "value " + i + " of chip " + chip;
                          return caseOf(change, withValues(original, chip, values), baseline);
                        }));
  }

  private Stream<Case> ofDepths() {
    return Stream.concat(
        Stream.of(0, 1, 2, 256, 257)
            .map(depth -> caseOf("depth " + depth, atDepth(depth), baseline)),
        ofValues(atDepth(2)));
  }

  private Stream<Case> ofBaseline(StarkProof subject) {
    return new Changes(BABY_BEAR, random)
        .of(baseline)
        .map(
            change -> caseOf("baseline" + change.place(), subject, (StarkBaseline) change.value()));
  }

  private Stream<Case> ofSpelling() {
    Case plain = caseOf("", proof, baseline);
    Map<String, String> inProof =
        Map.of(
            "v2.0", "v1.9",
            "\"version\": \"v2.0\",", "",
            "\"v2.0\"", "2",
            "\"v2.0\",", "\"v2.0\", \"note\": [1, {}],",
            "\",\n  \"user", "00\",\n  \"user",
            "\",\n  \"deferral", "00\",\n  \"deferral",
            ",\n  \"deferral_merkle_proofs\": null", "",
            "null", "\"\"",
            "\"proof\": \"", "\"proof\": \"0x");
    Map<String, String> inBaseline =
        Map.of(
            "0x", "",
            "null", "\"" + baseline.programKey() + "\"",
            ",\n  \"expected_def_hook_commit\": null", "",
            "\"num_user_pvs\": 32", "\"num_user_pvs\": 64",
            "3,\n    \"address_height\": 26", "4,\n    \"address_height\": 25",
            "\"app_exe_commit\": \"0x0", "\"app_exe_commit\": \"0xf");
    return Stream.concat(
        inProof.entrySet().stream()
            .map(
                edit ->
                    new Case(
                        "" + edit,
                        plain.proof().replace(edit.getKey(), edit.getValue()),
                        plain.baseline())),
        inBaseline.entrySet().stream()
            .map(
                edit ->
                    new Case(
                        "" + edit,
                        plain.proof(),
                        plain.baseline().replace(edit.getKey(), edit.getValue()))));
  }

  /** What a root above the third layer shows, with a STARK that no longer holds. */
  private StarkProof atDepth(int depth) {
    KeyCommit key = baseline.internalRecursive();
    List<Integer> values = new ArrayList<>(valuesOf(proof, 0).subList(0, DEPTH));
    values.add(depth);
    values.addAll(key.constraints().words());
    values.addAll(key.preHash().words());
    List<Digest> cached = proof.root().chips().get(3).cachedRoots();
    return (StarkProof)
        Changes.replace(withValues(proof, 0, values), cached.get(0), key.constraints());
  }

  private static List<Integer> valuesOf(StarkProof proof, int chip) {
    return new ArrayList<>(proof.root().chips().get(chip).publicValues());
  }

  private static StarkProof withValues(StarkProof proof, int chip, List<Integer> values) {
    return (StarkProof)
        Changes.replace(proof, proof.root().chips().get(chip).publicValues(), values);
  }

  /** The codec leaves out the lengths that follow from others, so some changes have no file. */
  private Stream<Case> encodable(String change, StarkProof changed) {
    try {
      return Stream.of(caseOf(change, changed, baseline));
    } catch (IndexOutOfBoundsException | NoSuchElementException e) {
      return Stream.empty();
    }
  }

  private static Case caseOf(String change, StarkProof proof, StarkBaseline baseline) {
    return new Case(
        change, new String(proof.encode(), UTF_8), new String(baseline.encode(), UTF_8));
  }

  private static String ourVerdict(Case each) {
    Folder held =
        new HeldFiles(
            "",
            Map.of(
                "proof",
                each.proof().getBytes(UTF_8),
                "baseline",
                each.baseline().getBytes(UTF_8)));
    try {
      StarkProof proof = new FolderReader(held, "").parse("proof", StarkProof::read);
      StarkBaseline baseline = new FolderReader(held, "").parse("baseline", StarkBaseline::read);
      return holds(() -> StarkVerifier.verify(proof, baseline))
          + " "
          + holds(() -> StarkVerifier.checkValues(proof, baseline));
    } catch (InvalidException | BadInputException e) {
      return "undecoded";
    }
  }

  private static boolean holds(Runnable check) {
    try {
      check.run();
      return true;
    } catch (InvalidException e) {
      return false;
    }
  }

  private List<String> theirVerdicts(Path judge, List<Case> cases) throws Exception {
    List<String> command = new ArrayList<>(List.of(judge.toString(), "judge"));
    for (String name : List.of("internal-recursive.json.gz", "internal-recursive.key")) {
      try (InputStream resource = RootMachine.class.getResourceAsStream(name)) {
        command.add(Files.write(work.resolve(name), resource.readAllBytes()).toString());
      }
    }
    for (int i = 0; i < cases.size(); i++) {
      Files.writeString(work.resolve(i + ".json"), cases.get(i).baseline());
      command.add(Files.writeString(work.resolve(i + ".proof"), cases.get(i).proof()).toString());
    }
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(printed).isZero();
    assertThat(printed).hasLineCount(cases.size());
    return printed.lines().toList();
  }

  private static Path judgeOrSkip() {
    String bridge = System.getProperty("shardspark.openvmBridge", "");
    assumeTrue(!bridge.isEmpty(), "-Dshardspark.openvmBridge does not name shardspark-openvm");
    return Path.of(System.getProperty("shardspark.root"))
        .resolve(bridge)
        .resolveSibling("shardspark-openvm-fixture");
  }
}
