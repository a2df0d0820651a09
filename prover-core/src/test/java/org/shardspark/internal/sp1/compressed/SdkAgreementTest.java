package org.shardspark.internal.sp1.compressed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.sp1.compressed.ChangedFiles.Case;
import org.shardspark.internal.sp1.testing.Bridge;
import org.shardspark.internal.sp1.testing.StoredCompressed;

/** Our verdict against SP1's own, on seeded changes. It needs SP1's bridge. */
class SdkAgreementTest {
  private static final long SEED = Long.getLong("sp1.seed", 1);

  @TempDir Path work;

  /** Given the program, both the SDK's {@code verify} and {@code sp1-verifier} judge. */
  @Test
  void onTheStoredProof() throws Exception {
    Path elf = Files.write(work.resolve("guest.elf"), Bridge.guest("fibonacci"));
    ChangedFiles changes = new ChangedFiles(StoredCompressed.proof(), SEED);

    compare(
        changes.ofFile(), changes.unchanged(), List.of("--elf", elf.toString()), String::isEmpty);
    compare(changes.ofKey(), changes.unchanged(), List.of(), String::isEmpty);
  }

  @Test
  void onlyWeRejectASecondEncoding() throws Exception {
    List<Case> cases = new ChangedFiles(StoredCompressed.proof(), SEED).secondEncodings();

    assertThat(theirCauses(cases, List.of())).containsOnly("");
    assertThat(cases).map(SdkAgreementTest::ourCause).doesNotContain("");
  }

  /**
   * Its output may be lost. Both we and {@code sp1-verifier} check that last, so a proof that fails
   * for no other cause counts as accepted.
   */
  @Test
  @EnabledIfSystemProperty(named = "sp1.shrinkInput", matches = ".+")
  void onAProofOfSp1sOwn() throws Exception {
    byte[] file = Files.readAllBytes(Path.of(System.getProperty("sp1.shrinkInput")));
    ChangedFiles changes =
        new ChangedFiles(new CompressedProof(ShrinkInput.decode(file), new byte[1]), SEED);
    Predicate<String> accepts =
        Pattern.compile("The output is not|public values do not match the commitment")
            .asPredicate();

    compare(changes.ofFile(), changes.unchanged(), List.of(), accepts);
    compare(changes.ofKey(), changes.unchanged(), List.of(), accepts);
  }

  /** {@code accepts} takes the cause of a rejection, which is empty if there is none. */
  private void compare(
      List<Case> changed, Case unchanged, List<String> program, Predicate<String> accepts)
      throws Exception {
    List<Case> cases = Stream.concat(Stream.of(unchanged), changed.stream()).toList();
    List<String> theirs = theirCauses(cases, program);
    List<String> ours = cases.parallelStream().map(SdkAgreementTest::ourCause).toList();
    System.out.printf(
        "SP1 accepts %d of %d files%n", theirs.stream().filter(accepts).count(), cases.size());

    assertThat(accepts).accepts(theirs.get(0));
    assertThat(
            IntStream.range(0, cases.size())
                .filter(i -> accepts.test(ours.get(i)) != accepts.test(theirs.get(i)))
                .mapToObj(
                    i ->
                        "%s: '%s', '%s'"
                            .formatted(cases.get(i).change(), ours.get(i), theirs.get(i))))
        .isEmpty();
  }

  private static String ourCause(Case each) {
    try {
      CompressedProof.decode(each.file().get()).verify(each.programKey());
      return "";
    } catch (InvalidException e) {
      return String.valueOf(e.getMessage());
    }
  }

  private List<String> theirCauses(List<Case> cases, List<String> program) throws Exception {
    List<String> command = new ArrayList<>(List.of(Bridge.programOrSkip().toString(), "verify"));
    command.addAll(program);
    for (int i = 0; i < cases.size(); i++) {
      if (program.isEmpty()) {
        command.addAll(List.of("--program-key", cases.get(i).programKey()));
      }
      command.add(Files.write(work.resolve(i + ".bin"), cases.get(i).file().get()).toString());
    }
    Path errors = work.resolve("errors");
    Process process = new ProcessBuilder(command).redirectError(errors.toFile()).start();
    // SP1 prints lines of its own.
    List<String> lines =
        new String(process.getInputStream().readAllBytes(), UTF_8)
            .lines()
            .filter(line -> line.startsWith(work.toString()))
            .toList();
    assertThat(process.waitFor()).as(Files.readString(errors)).isIn(0, 1);
    assertThat(lines).hasSameSizeAs(cases);
    return lines.stream().map(line -> line.endsWith(": accepted") ? "" : line).toList();
  }
}
