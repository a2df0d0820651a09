package org.shardspark.internal.service.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.service.client.Wallet;
import org.shardspark.internal.storage.HadoopFolder;

class AccessTest {
  /** Of the private key 1, as every Ethereum tool derives it. */
  private static final String FIRST = "0x7e5f4552091a69125d5dfcb7b8c2659029395bdf";

  private static final byte[] MESSAGE = "a message".getBytes(UTF_8);

  @TempDir Path folder;

  @Test
  void aSignatureNamesItsSignerAndAChangedOneDoesNot() {
    byte[] signature = new Wallet(BigInteger.ONE).sign(MESSAGE);
    assertThat(Signatures.signer(MESSAGE, signature)).contains(FIRST);

    for (int i = 0; i < signature.length; i++) {
      byte[] changed = signature.clone();
      changed[i] ^= (byte) (1 << (i % 8));
      assertThat(Signatures.signer(MESSAGE, changed)).isNotEqualTo(Optional.of(FIRST));
    }
    for (String scalar : List.of("00".repeat(32), "ff".repeat(32), Signatures.ORDER.toString(16))) {
      assertThat(Signatures.signer(MESSAGE, HexFormat.of().parseHex(scalar + scalar + "1b")))
          .isEmpty();
    }
    assertThat(Signatures.signer(MESSAGE, new byte[0])).isEmpty();
  }

  @Test
  void aNonceServesOnceAndNotForLong() {
    AtomicLong nanos = new AtomicLong();
    Nonces nonces = new Nonces(nanos::get);
    long first = nonces.issue();
    long second = nonces.issue();
    long unused = nonces.issue();

    nonces.use(FIRST, second);
    nonces.use(FIRST, first);

    assertThatThrownBy(() -> nonces.use(FIRST, first)).hasMessageContaining("replay");
    assertThatThrownBy(() -> nonces.use(FIRST, unused + 1))
        .hasMessageContaining("not this driver's");
    nanos.set(Duration.ofMinutes(6).toNanos());
    for (long old : List.of(first, unused)) {
      assertThatThrownBy(() -> nonces.use(FIRST, old)).hasMessageContaining("too old");
    }
  }

  @Test
  void aPermitHoldsOnlyAsItWasIssuedAndUnderItsSecret() {
    Permits permits = new Permits(new byte[] {1});
    Permit permit = permits.issue(Permit.Content.INPUT, FIRST, Instant.EPOCH);

    assertThat(new Permits(new byte[] {1}).read(permit.token())).contains(permit);
    assertThat(permit.expiry()).isEqualTo(Instant.EPOCH.plus(Permits.LIFETIME));
    assertThat(new Permits(new byte[] {2}).read(permit.token())).isEmpty();
    for (int i = 0; i < permit.token().length(); i++) {
      StringBuilder changed = new StringBuilder(permit.token());
      changed.setCharAt(i, changed.charAt(i) == 'A' ? 'B' : 'A');
      assertThat(permits.read(changed.toString())).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE"})
  void aListOfSignersIsReadAsPeopleSaveIt(String charset) throws IOException {
    String text =
        "\uFEFF# The rollup\r\n\r\n  0x7E5F4552091A69125d5DfCb7b8C2659029395Bdf  # Alice\r\n"
            + "2".repeat(40);

    assertThat(signers(text.getBytes(charset)).addresses())
        .containsExactlyInAnyOrder(FIRST, "0x" + "2".repeat(40));
  }

  @Test
  void aListWithNoAddressIsRefusedAndAPrivateKeyIsNotRepeated() {
    String key = "ab".repeat(32);

    assertThatThrownBy(() -> signers("# nobody".getBytes(UTF_8)))
        .hasMessageContaining("lists no signer");
    assertThatThrownBy(() -> signers((FIRST + "\n0x" + key).getBytes(UTF_8)))
        .hasMessageContaining("Line 2")
        .hasMessageNotContaining(key);
  }

  private Signers signers(byte[] contents) throws IOException {
    Path file = Files.write(folder.resolve("signers"), contents);
    return Signers.read(HadoopFolder.at(file.toUri(), new Configuration(false)));
  }
}
