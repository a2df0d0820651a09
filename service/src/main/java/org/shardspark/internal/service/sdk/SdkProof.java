package org.shardspark.internal.service.sdk;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.shardspark.internal.failure.GuestFaultException;
import org.shardspark.internal.format.BinaryWriter;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.report.SystemException;
import org.shardspark.internal.request.Goal;
import org.shardspark.internal.sp1.compressed.CompressedProof;
import org.shardspark.internal.storage.HadoopFolder;

/**
 * The bincode of {@code ProofFromNetwork}: a proof, the guest's output and the circuits' version.
 */
public final class SdkProof {
  /** As the SDK's requests state it. */
  public static final String VERSION = "sp1-" + CompressedProof.VERSION;

  static final int CORE_VARIANT = 0;

  private SdkProof() {}

  /** Of a finished proof folder. It holds one shard's proof in memory at a time. */
  @SuppressWarnings("JdkObsolete") // SequenceInputStream takes nothing else.
  public static InputStream open(HadoopFolder proofs, Manifest manifest, Goal.Mode mode) {
    if (mode != Goal.Mode.CORE) {
      // The SDK's file has one more field, an enclave's signature, whose absence is one byte.
      byte[] file = read(proofs, FileNames.PROOF);
      return new ByteArrayInputStream(file, 0, file.length - 1);
    }
    if (!proofs.has(FileNames.OUTPUT)) {
      throw new GuestFaultException(
          "The program has no output whose hash it has committed to, and SP1's SDK accepts no proof without one.");
    }
    BinaryWriter head = new BinaryWriter();
    head.u32(CORE_VARIANT);
    head.u64(manifest.shards().size());
    BinaryWriter tail = new BinaryWriter();
    for (byte[] field :
        List.of(read(proofs, FileNames.OUTPUT), CompressedProof.VERSION.getBytes(US_ASCII))) {
      tail.u64(field.length);
      tail.bytes(field);
    }
    int shards = manifest.shards().size();
    Iterator<byte[]> parts =
        IntStream.rangeClosed(-1, shards)
            .mapToObj(
                shard ->
                    shard < 0
                        ? head.toByteArray()
                        : shard < shards
                            ? read(proofs, FileNames.proof(shard))
                            : tail.toByteArray())
            .iterator();
    return new SequenceInputStream(
        new Enumeration<InputStream>() {
          @Override
          public boolean hasMoreElements() {
            return parts.hasNext();
          }

          @Override
          public InputStream nextElement() {
            return new ByteArrayInputStream(parts.next());
          }
        });
  }

  private static byte[] read(HadoopFolder proofs, String name) {
    return proofs
        .read(name, Integer.MAX_VALUE)
        .orElseThrow(() -> new SystemException(proofs.describe(name) + " was removed.", null));
  }
}
