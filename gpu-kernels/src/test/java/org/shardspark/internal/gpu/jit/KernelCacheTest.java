package org.shardspark.internal.gpu.jit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KernelCacheTest {
  @TempDir Path folder;

  private final List<String> compiled = Collections.synchronizedList(new ArrayList<>());

  @Test
  void compilesEachSourceOnceForEachTarget() {
    for (String target : List.of("one", "other", "one")) {
      KernelCache cache = new KernelCache(folder.resolve("new"), target);

      assertThat(get(cache, "a")).isEqualTo("A");
      assertThat(get(cache, "b")).isEqualTo("B");
    }

    assertThat(compiled).containsExactly("a", "b", "a", "b");
  }

  @Test
  void neverReturnsADamagedKernel() throws IOException {
    KernelCache cache = new KernelCache(folder, "card");
    get(cache, "kernel");
    Path file = files().get(0);
    byte[] whole = Files.readAllBytes(file);

    for (int i = 0; i < whole.length; i++) {
      byte[] changed = whole.clone();
      changed[i] ^= 4;
      for (byte[] damaged : List.of(changed, Arrays.copyOf(whole, i))) {
        Files.write(file, damaged);

        assertThat(get(cache, "kernel")).isEqualTo("KERNEL");
      }
    }
    assertThat(file).hasBinaryContent(whole);
  }

  @Test
  void writersThatRaceLeaveOneWholeFile() throws IOException {
    List<CompletableFuture<String>> kernels =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(() -> get(new KernelCache(folder, "card"), "a")))
            .limit(16)
            .toList();

    assertThat(kernels).map(CompletableFuture::join).containsOnly("A");
    assertThat(files()).hasSize(1);
  }

  @Test
  void aNoteIsForOneNameAndOneTarget() {
    new KernelCache(folder, "one").note("a");

    assertThat(new KernelCache(folder, "one").hasNote("a")).isTrue();
    assertThat(new KernelCache(folder, "one").hasNote("b")).isFalse();
    assertThat(new KernelCache(folder, "other").hasNote("a")).isFalse();
  }

  @Test
  void worksWhereItCannotWrite() throws IOException {
    Path file = Files.createFile(folder.resolve("file"));

    assertThat(get(new KernelCache(file, "card"), "a")).isEqualTo("A");
  }

  private String get(KernelCache cache, String source) {
    return new String(cache.get(source, this::compile), StandardCharsets.UTF_8);
  }

  private byte[] compile(String source) {
    compiled.add(source);
    return source.toUpperCase(Locale.ROOT).getBytes(StandardCharsets.UTF_8);
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }
}
