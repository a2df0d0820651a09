package org.shardspark.internal.service.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.storage.HadoopFolder;

/** Who may ask for proofs. With no addresses, anyone may who signs. */
public record Signers(Set<String> addresses) {
  public static final Signers ANYONE = new Signers(Set.of());

  private static final Pattern ADDRESS = Pattern.compile("(?:0x)?([0-9a-f]{40})");
  private static final int MAX_FILE_BYTES = 1 << 20;

  /** Takes one address a line. A {@code #} begins a comment. */
  public static Signers read(HadoopFolder file) {
    List<String> lines =
        new FolderReader(file.parent(), "Name a file with one address on each line.")
            .parse(file.name(), Signers::lines);
    Set<String> addresses = new HashSet<>();
    for (int i = 0; i < lines.size(); i++) {
      String text = lines.get(i).replaceFirst("#.*", "").strip().toLowerCase(Locale.ROOT);
      Matcher address = ADDRESS.matcher(text);
      if (address.matches()) {
        addresses.add("0x" + address.group(1));
      } else if (!text.isEmpty()) {
        // The line is not quoted, since it may be a private key.
        throw new BadInputException(
            "Line %d of %s is no address. An address is 0x and 40 hexadecimal digits; a private key has 64, and stays with its client."
                .formatted(i + 1, file));
      }
    }
    if (addresses.isEmpty()) {
      throw new BadInputException(file + " lists no signer. Put one address on each line.");
    }
    return new Signers(Set.copyOf(addresses));
  }

  /** Returns the signer's address. */
  public String admit(byte[] message, byte[] signature) {
    String signer =
        Signatures.signer(message, signature)
            .orElseThrow(() -> Refusal.Kind.DENIED.because("The call's signature is not valid."));
    if (!addresses.isEmpty() && !addresses.contains(signer)) {
      throw Refusal.Kind.DENIED.because(
          "The signer %s is not listed. Ask the operator to add it to --signers."
              .formatted(signer));
    }
    return signer;
  }

  private static List<String> lines(InputStream input) throws IOException {
    BOMInputStream text =
        BOMInputStream.builder()
            .setInputStream(input)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    Charset charset = text.hasBOM() ? Charset.forName(text.getBOMCharsetName()) : UTF_8;
    byte[] bytes = text.readNBytes(MAX_FILE_BYTES + 1);
    MalformedException.require(bytes.length <= MAX_FILE_BYTES, "it is longer than 1 MiB");
    return new String(bytes, charset).lines().toList();
  }
}
