package org.shardspark.internal.audit;

import java.util.HexFormat;
import org.shardspark.internal.report.Words;
import org.shardspark.internal.system.FinalProof;
import org.shardspark.internal.system.RunClaim;

/** What a verified proof of a whole run says. Nothing in it is text that the prover wrote. */
public record FileStatement(FinalProof proof, RunClaim claim) {
  /** In hexadecimal. */
  public String outputDigest() {
    return OutputAudit.hex(claim.outputDigest());
  }

  public String text() {
    return String.join(
        "\n",
        "Verified a %s proof at %s of security"
            .formatted(proof.mode(), Words.count(proof.security().bits(), "bit")),
        "  program key  " + claim.programKey(),
        "  output       " + describeOutput(),
        "  machine      " + proof.machineName());
  }

  /** All of it, since no other file has it. */
  private String describeOutput() {
    return proof
        .output()
        .map(bytes -> bytes.length == 0 ? "empty" : HexFormat.of().formatHex(bytes))
        .orElseGet(
            () ->
                "absent: the file has none; the program committed to the digest " + outputDigest());
  }
}
