package org.shardspark.internal.cuda;

import com.sun.jna.Function;
import com.sun.jna.NativeLibrary;
import org.shardspark.internal.host.ExecutableFolder;

/** Finds the functions that neither Java nor JCuda has, through JNA. */
final class NativeCalls {
  private static final String JNA_FOLDER = "jna.tmpdir";

  private NativeCalls() {}

  /** Throws {@link LinkageError} if JNA or the library does not load. */
  static Function find(String library, String function) {
    if (System.getProperty(JNA_FOLDER) == null) {
      ExecutableFolder.find()
          .ifPresent(folder -> System.setProperty(JNA_FOLDER, folder.toString()));
    }
    return NativeLibrary.getInstance(library).getFunction(function);
  }
}
