package org.shardspark.internal.format;

import java.util.Locale;

/** The files of a batch and of a proof folder. */
public final class FileNames {
  public static final String BATCH_INDEX = "batch.json";
  public static final String MANIFEST = "manifest.json";
  public static final String OUTPUT = "output.bin";
  public static final String OUTPUT_PATH = "output-path.json";
  public static final String GROTH16 = "groth16.bin";
  public static final String PLONK = "plonk.bin";
  public static final String MACHINE = "machine.json.gz";
  public static final String KEY = "verifying.key";
  public static final String TRACE_SUFFIX = ".trace";
  public static final String PREPROCESSED = "preprocessed" + TRACE_SUFFIX;
  public static final String COMPRESSED = "compressed.bin";
  public static final String WRAP = "wrap.bin";
  public static final String PROOF = "proof.bin";
  public static final String STARK_PROOF = "stark.proof";
  public static final String BASELINE = "baseline.json";

  private FileNames() {}

  /** The proof of the whole run in a mode, such as {@code groth16}. */
  public static String ofMode(String mode) {
    return mode + ".bin";
  }

  public static String trace(int shard) {
    return String.format(Locale.ROOT, "shard-%05d", shard) + TRACE_SUFFIX;
  }

  public static String proof(int shard) {
    return String.format(Locale.ROOT, "shard-%05d.proof", shard);
  }
}
