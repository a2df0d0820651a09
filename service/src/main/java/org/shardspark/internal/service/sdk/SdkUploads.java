package org.shardspark.internal.service.sdk;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.apache.commons.io.IOUtils;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.program.Guest;

/**
 * The bincode of what the SDK uploads. Bad contents are a {@link MalformedException}, or an {@link
 * EOFException} if they end early.
 */
public final class SdkUploads {
  /** A bridge spends 24 bytes on each, even if it is empty. */
  static final long MAX_BUFFERS = 1 << 24;

  private static final byte[] ELF_64 = {0x7f, 'E', 'L', 'F', 2};

  private SdkUploads() {}

  /** Reads the length that comes before an ELF's bytes. */
  public static long length(InputStream in) throws IOException {
    long length = Long.reverseBytes(new DataInputStream(in).readLong());
    MalformedException.require(length >= 0, "it states a length of over 2^63");
    return length;
  }

  /** Throws unless it begins as the programs of SP1 6 do. */
  public static void checkElf(InputStream elf) throws IOException {
    MalformedException.require(
        Arrays.equals(elf.readNBytes(ELF_64.length), ELF_64),
        "it is no 64-bit ELF file, as the programs of SP1 6 are");
  }

  /** Checks an {@code SP1Stdin} up to its proofs, which the bridge reads, and counts those. */
  public static long checkStdin(InputStream in) throws IOException {
    long buffers = length(in);
    MalformedException.require(
        buffers <= MAX_BUFFERS, "it has over %d buffers".formatted(MAX_BUFFERS));
    for (long i = 0; i < buffers; i++) {
      IOUtils.skipFully(in, length(in));
    }
    long unusedCursor = length(in);
    long proofs = length(in);
    MalformedException.require(
        proofs <= Guest.MAX_PROOFS, "it has over %d proofs".formatted(Guest.MAX_PROOFS));
    MalformedException.require((proofs == 0) == (in.read() < 0), "it is no whole SP1Stdin");
    return proofs;
  }
}
