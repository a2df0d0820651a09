package org.shardspark.internal.gpu.jit;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.shardspark.internal.format.Sha256;
import org.shardspark.internal.host.WholeFile;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Compiled kernels on disk, which the executors of a machine share without locks: a file appears
 * whole, and any two writers of one name write the same kernel. Gzip's checksum finds damage.
 *
 * @param target the card and driver that the kernels are compiled for and by
 */
record KernelCache(Path folder, String target) {
  private static final Logger LOG = LoggerFactory.getLogger(KernelCache.class);
  private static final String NOTE = ".note.gz";

  byte[] get(String ptx, Function<String, byte[]> compiler) {
    Path file = file(ptx, ".cubin.gz");
    try (InputStream stored = Files.newInputStream(file);
        InputStream image = new GZIPInputStream(stored)) {
      return image.readAllBytes();
    } catch (IOException missingOrDamaged) {
      byte[] image = compiler.apply(ptx);
      store(file, image);
      return image;
    }
  }

  /** A name can be looked up without writing the kernel's code. */
  void note(String name) {
    store(file(name, NOTE), new byte[0]);
  }

  boolean hasNote(String name) {
    return Files.exists(file(name, NOTE));
  }

  private Path file(String text, String extension) {
    return folder.resolve(Sha256.of((target + text).getBytes(StandardCharsets.UTF_8)) + extension);
  }

  private void store(Path file, byte[] image) {
    try {
      WholeFile.write(
          file,
          stored -> {
            try (OutputStream out = new GZIPOutputStream(stored)) {
              out.write(image);
            }
          });
    } catch (IOException e) {
      LOG.info("A compiled kernel cannot be kept in {}: {}", folder, e.toString());
    }
  }
}
