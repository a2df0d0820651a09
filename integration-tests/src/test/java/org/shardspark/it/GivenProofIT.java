package org.shardspark.it;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.it.Commands.shardspark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.format.BinaryWriter;
import org.shardspark.internal.program.Guest;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.sp1.compressed.NodeValues;
import org.shardspark.internal.sp1.compressed.RecursionProof;
import org.shardspark.internal.sp1.format.KeyCodec;
import org.shardspark.internal.sp1.testing.StoredCompressed;

/** The guest {@code aggregate}, with the proofs that it claims and with others. */
class GivenProofIT {
  private static final byte[] KEY = (StoredCompressed.PROGRAM_KEY + "\n").getBytes(US_ASCII);
  private static final byte[] OUTPUT = HexFormat.of().parseHex(StoredCompressed.OUTPUT);
  private static final byte[] OTHER_OUTPUT = {1, 2, 3};

  @TempDir Path work;
  private Bridge bridge;
  private List<Object> claim;
  private List<Object> proof;

  @BeforeEach
  void writeTheFiles() throws IOException {
    bridge = Bridge.orSkip();
    claim = claimOf(KEY, OUTPUT);
    proof = given("real.bin", StoredCompressed.bytes());
  }

  @Test
  void theProofsThatItClaimsServe() {
    BinaryWriter key = new BinaryWriter();
    NodeValues.PROGRAM_DIGEST.of(root().proof().publicValues()).forEach(key::u32);
    String each = HexFormat.of().formatHex(key.toByteArray()) + DigestUtils.sha256Hex(OUTPUT);

    assertThat(execute(claim, proof, claim, proof).expect(0).out())
        .contains("2 VERIFY_SP1_PROOF", "Shards: 1 ", "Output: " + each + each + "\n");
  }

  @Test
  void anSp1StdinGivesItsProofsAndThenNoFileDoes() throws IOException {
    execute(sp1Stdin()).expect(2, "verified 1 of the 2 proofs", "and not proof 2 of");
    execute(sp1Stdin(), proof).expect(2, "their order is unclear");
  }

  @Test
  void aProofThatIsMissingOrLeftOverIsNamed() {
    execute(claim, proof, claim).expect(2, "proof 2 is missing", StoredCompressed.PROGRAM_KEY);
    execute(proof).expect(2, "verified 0 of the 1 proof", "real.bin");
  }

  @Test
  void aProofOfAnotherProgramOrOutputIsNamed() throws IOException {
    String otherKey = "0x" + "0".repeat(63) + "1";

    execute(claimOf(otherKey.getBytes(US_ASCII), OUTPUT), proof)
        .expect(2, otherKey, "real.bin is of the program " + StoredCompressed.PROGRAM_KEY);
    execute(claimOf(KEY, OTHER_OUTPUT), proof)
        .expect(2, DigestUtils.sha256Hex(OTHER_OUTPUT), DigestUtils.sha256Hex(OUTPUT), "real.bin");
  }

  @Test
  void proofsInAnotherOrderAreToldSo() throws IOException {
    execute(claimOf(KEY, OTHER_OUTPUT), claim, proof, forged())
        .expect(2, "proof 1 must be", "The order is wrong", "forged.bin would fit");
  }

  @Test
  void aProofThatOnlySaysTheRightThingsIsRefusedInAnyPlace() throws IOException {
    List<Object> falseClaim = claimOf(KEY, OTHER_OUTPUT);

    execute(falseClaim, forged(), claim, proof).expect(2, "cannot rely on", "forged.bin");
    execute(claim, proof, falseClaim, forged()).expect(2, "cannot rely on", "forged.bin");
  }

  @Test
  void filesThatCannotServeAreRefusedBeforeExecution() throws IOException {
    byte[] file = StoredCompressed.bytes();
    execute(given("cut.bin", Arrays.copyOf(file, file.length / 2))).expect(2, "cut.bin is damaged");

    file[file.length - "1.0".length() - 1] = '0';
    execute(given("old.bin", file)).expect(2, "old.bin is of SP1's version v6.0.0");

    execute(Collections.nCopies(Guest.MAX_PROOFS + 1, proof)).expect(2, "--proof names 1025");
  }

  @Test
  void aFalseProofLeavesTheFolderFreeBeforeAnyProving() throws IOException {
    Path out = work.resolve("proofs");
    List<Object> given = List.of(claimOf(KEY, OTHER_OUTPUT), forged());

    shardspark("prove", program(), given, "--out", out, "--device=cpu", "--mode=compressed")
        .expect(2, "cannot rely on", "forged.bin");

    assertThat(out).isEmptyDirectory();
  }

  @Test
  void coreProofsTakeNone() throws IOException {
    Path out = work.resolve("proofs");

    shardspark("prove", program(), sp1Stdin(), "--out", out, "--device=cpu")
        .expect(2, "gives the program a proof to verify", "--mode compressed");

    assertThat(out).isEmptyDirectory();
  }

  private Outcome execute(List<?>... options) {
    return shardspark("execute", program(), List.of(options));
  }

  private List<Object> program() {
    return List.of(
        "--elf", bridge.elf("aggregate"), "--conf=" + Settings.BRIDGE + "=" + bridge.program());
  }

  private List<Object> claimOf(byte[] key, byte[] output) throws IOException {
    return List.of("--stdin", input(key), "--stdin", input(output));
  }

  private List<Object> given(String name, byte[] file) throws IOException {
    return List.of("--proof", Files.write(work.resolve(name), file));
  }

  /** The real proof, with the digest of another output among its public values. */
  private List<Object> forged() throws IOException {
    byte[] file = StoredCompressed.bytes();
    byte[] real = elementsOf(DigestUtils.sha256(OUTPUT));
    int start = 0;
    while (!Arrays.equals(file, start, start + real.length, real, 0, real.length)) {
      start++;
    }
    System.arraycopy(elementsOf(DigestUtils.sha256(OTHER_OUTPUT)), 0, file, start, real.length);
    return given("forged.bin", file);
  }

  /** One claim, and its proof twice. SP1 does not use the key beside a proof, so any serves. */
  private List<Object> sp1Stdin() throws IOException {
    BinaryWriter stdin = new BinaryWriter();
    stdin.u64(2);
    for (byte[] buffer : List.of(KEY, OUTPUT)) {
      stdin.u64(buffer.length);
      stdin.bytes(buffer);
    }
    stdin.u64(0);
    stdin.u64(2);
    for (RecursionProof each : Collections.nCopies(2, root())) {
      stdin.bytes(each.encode());
      stdin.bytes(KeyCodec.encode(each.key()));
    }
    return List.of("--stdin-format=sp1", "--stdin", input(stdin.toByteArray()));
  }

  private Path input(byte[] bytes) throws IOException {
    return Files.write(Files.createTempFile(work, "input", null), bytes);
  }

  private static RecursionProof root() {
    return StoredCompressed.proof().root();
  }

  private static byte[] elementsOf(byte[] digest) {
    BinaryWriter elements = new BinaryWriter();
    for (byte each : digest) {
      elements.u32(Byte.toUnsignedInt(each));
    }
    return elements.toByteArray();
  }
}
