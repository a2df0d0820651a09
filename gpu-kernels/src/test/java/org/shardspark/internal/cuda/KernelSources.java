package org.shardspark.internal.cuda;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A folder's sources as one translation unit, with each {@code .cu} file in a namespace of its
 * name. The names here are those that are left once nvcc has expanded all macros.
 *
 * @param kernels the names of each kernel's parameters
 */
record KernelSources(
    String includes,
    Map<String, List<String>> kernels,
    List<String> constants,
    List<String> symbols) {
  private static final Pattern LINE_MARKER = Pattern.compile("(?m)^#.*$");
  private static final Pattern ATTRIBUTE =
      Pattern.compile("__attribute__\\(\\((?!global\\)|constant\\))\\w+(\\([^()]*\\))?\\)\\)");
  private static final Pattern GLOBAL = Pattern.compile("__attribute__\\(\\(global\\)\\)");
  private static final Pattern KERNEL =
      Pattern.compile(GLOBAL + "\\s+void\\s+(\\w+)\\s*\\(([^()]*)\\)");
  private static final Pattern SYMBOL =
      Pattern.compile("__attribute__\\(\\(constant\\)\\)[^;=\\[]*?(\\w+)\\s*[;=\\[]");
  private static final Pattern CONSTANTS =
      Pattern.compile("\\bconstexpr\\s+\\w+\\s+(\\w+\\s*=[^;]*);|\\benum\\b[^{;]*\\{([^}]*)\\}");
  private static final Pattern CONSTANT =
      Pattern.compile("(?:^|,)\\s*([A-Z][A-Z_0-9]*)\\s*(?=[=,]|$)");
  private static final Pattern PARAMETER = Pattern.compile("(\\w+)\\s*(?:,|$)");

  static KernelSources read(Nvcc nvcc, Path folder) {
    List<Path> sources = list(folder, ".cu");
    StringBuilder includes = new StringBuilder();
    list(folder, ".cuh").forEach(header -> includes.append(include(header)));
    for (Path source : sources) {
      includes.append("namespace " + namespace(source) + " {\n" + include(source) + "}\n");
    }
    String text = nvcc.preprocess("#include <stdint.h>\nnamespace start_of_ours {}\n" + includes);
    text = text.substring(text.indexOf("namespace start_of_ours"));
    text = ATTRIBUTE.matcher(LINE_MARKER.matcher(text).replaceAll("")).replaceAll("");

    KernelSources read =
        new KernelSources(
            includes.toString(), new TreeMap<>(), new ArrayList<>(), new ArrayList<>());
    String scope = "";
    int start = 0;
    for (Path source : sources) {
      int end = text.indexOf("namespace " + namespace(source) + " {", start);
      read.scan(scope, text.substring(start, end));
      scope = namespace(source) + "::";
      start = end;
    }
    read.scan(scope, text.substring(start));
    return read;
  }

  private void scan(String scope, String text) {
    List<MatchResult> found = KERNEL.matcher(text).results().toList();
    if (found.size() != GLOBAL.matcher(text).results().count()) {
      throw new AssertionError("The signature of a kernel in " + scope + " cannot be read.");
    }
    for (MatchResult kernel : found) {
      kernels.put(
          scope + kernel.group(1), all(PARAMETER, kernel.group(2).replaceAll("<[^()]*?>", "")));
    }
    CONSTANTS
        .matcher(text)
        .results()
        .flatMap(list -> all(CONSTANT, list.group(list.group(1) == null ? 2 : 1)).stream())
        .forEach(name -> constants.add(scope + name));
    all(SYMBOL, text).forEach(name -> symbols.add(scope + name));
  }

  private static List<String> all(Pattern pattern, String text) {
    return pattern.matcher(text).results().map(match -> match.group(1)).toList();
  }

  private static String include(Path file) {
    return "#include \"" + file.toAbsolutePath() + "\"\n";
  }

  private static String namespace(Path source) {
    return source.getFileName().toString().replaceFirst("\\..*", "");
  }

  private static List<Path> list(Path folder, String suffix) {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(file -> file.toString().endsWith(suffix)).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
