package org.shardspark.internal.gnark;

import java.util.Locale;
import org.shardspark.internal.format.FileNames;

/** The systems in which gnark proves a wrap proof. */
public enum Snark {
  GROTH16("Groth16", FileNames.GROTH16),
  PLONK("Plonk", FileNames.PLONK);

  private final String title;
  private final String fileName;

  Snark(String title, String fileName) {
    this.title = title;
    this.fileName = fileName;
  }

  public String title() {
    return title;
  }

  public String fileName() {
    return fileName;
  }

  String label() {
    return title.toLowerCase(Locale.ROOT);
  }
}
