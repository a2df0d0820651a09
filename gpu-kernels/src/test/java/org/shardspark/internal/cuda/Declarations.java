package org.shardspark.internal.cuda;

import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.platform.commons.support.ReflectionSupport;
import org.shardspark.internal.field.Field;

/** What Java says of a folder of kernels, to be held to what nvcc makes of that folder. */
public final class Declarations {
  private record Constant(String expression, long value, String owner) {
    boolean mentions(String constant) {
      String words = "\\b" + constant.replace("::", "::(\\w+::)*") + "\\b";
      return Pattern.compile(words).matcher(expression).find();
    }
  }

  private final List<Kernel<?>> kernels = new ArrayList<>();
  private final List<Symbol<?>> symbols = new ArrayList<>();
  private final List<Constant> constants = new ArrayList<>();
  private final List<String> opaque = new ArrayList<>();
  private final Set<String> unshared = new HashSet<>();

  /** The static fields of the classes in a package and under it, except those of tests. */
  public Declarations inPackage(String name) {

    ReflectionSupport.findAllClassesInPackage(
            name, type -> true, className -> !className.matches(".*Test(\\$.*)?"))
        .forEach(this::inClass);
    return this;
  }

  /** For a constant that cannot have {@link Mirrors}, because its module knows nothing of CUDA. */
  public Declarations constant(String expression, long value) {
    constants.add(new Constant(expression, value, "Java"));
    return this;
  }

  /** The types whose members the host never writes one by one. */
  public Declarations opaque(String... types) {
    opaque.addAll(List.of(types));
    return this;
  }

  /** The constants that the host does not depend on. */
  public Declarations unshared(String... names) {
    unshared.addAll(List.of(names));
    return this;
  }

  /** A sentence for each difference from a module's sources. It skips the test without nvcc. */
  public List<String> mismatches(String module, @Nullable Field field, Path work) {
    return mismatches(Nvcc.sourcesOf(module), field, work);
  }

  List<String> mismatches(Path folder, @Nullable Field field, Path work) {
    String define = field == Field.KOALA_BEAR ? "-DFIELD=KoalaBear" : "-DFIELD=BabyBear";
    Nvcc nvcc = Nvcc.find(work, List.of("-I" + folder, field == null ? "-UFIELD" : define));
    KernelSources sources = KernelSources.read(nvcc, folder);
    Probe probe = new Probe(sources, opaque);
    List<String> mismatches = new ArrayList<>();
    compareKernels(sources, probe, mismatches);
    compareConstants(sources, probe, mismatches);
    compareSymbols(sources, field, probe, mismatches);
    mismatches.addAll(probe.mismatches(nvcc));
    return mismatches;
  }

  Declarations inClass(Class<?> type) {
    for (java.lang.reflect.Field field : type.getDeclaredFields()) {
      Mirrors mirrors = field.getAnnotation(Mirrors.class);
      String fieldType = field.getGenericType().getTypeName();
      if (mirrors != null) {
        String owner = type.getSimpleName() + "." + field.getName();
        constants.add(new Constant(mirrors.value(), ((Number) read(field)).longValue(), owner));
      } else if (Modifier.isStatic(field.getModifiers())
          && Stream.of(Kernel.class, Symbol.class)
              .anyMatch(kind -> fieldType.contains(kind.getName() + "<"))) {
        add(read(field));
      }
    }
    return this;
  }

  private void add(Object declared) {
    if (declared instanceof Map<?, ?> family) {
      family.values().forEach(this::add);
    } else if (declared instanceof Symbol<?> symbol) {
      symbols.add(symbol);
    } else {
      kernels.add((Kernel<?>) declared);
    }
  }

  private void compareKernels(KernelSources sources, Probe probe, List<String> mismatches) {
    Set<String> declared = new HashSet<>();
    for (Kernel<?> kernel : kernels) {
      String name = Path.of(kernel.module()).getFileName() + "::" + kernel.name();
      StructType parameters = StructType.of(kernel.parameters());
      List<String> ours = parameters.members().stream().map(Probe::nameOf).toList();
      List<String> theirs = sources.kernels().get(name);
      declared.add(name);
      if (theirs == null) {
        mismatches.add("Kernel " + name + " does not exist.");
      } else if (!ours.equals(theirs)) {
        mismatches.add("Kernel %s takes %s, and Java passes %s.".formatted(name, theirs, ours));
      } else {
        probe.parameters(name, parameters);
      }
    }
    sources.kernels().keySet().stream()
        .filter(name -> !declared.contains(name))
        .forEach(name -> mismatches.add("Kernel " + name + " is not declared in Java."));
  }

  private void compareConstants(KernelSources sources, Probe probe, List<String> mismatches) {
    constants.forEach(each -> probe.constant(each.expression(), each.value(), each.owner()));
    for (String name : sources.constants()) {
      if (!unshared.contains(name) && constants.stream().noneMatch(each -> each.mentions(name))) {
        mismatches.add("Constant " + name + " is neither mirrored in Java nor listed as unshared.");
      }
    }
  }

  private void compareSymbols(
      KernelSources sources, @Nullable Field field, Probe probe, List<String> mismatches) {
    Set<String> declared = new HashSet<>();
    for (Symbol<?> symbol : symbols) {
      String inModule = Path.of(symbol.module()).getFileName() + "::" + symbol.name();
      String name = sources.symbols().contains(inModule) ? inModule : symbol.name();
      // A module may serve one field alone, and a header serves both.
      if (symbol.field() == field || name.equals(inModule)) {
        declared.add(name);
        probe.type("decltype(" + name + ")", StructType.of(symbol.type()), "Symbol " + name);
      }
    }
    sources.symbols().stream()
        .filter(name -> !declared.contains(name))
        .forEach(name -> mismatches.add("Symbol " + name + " is not declared in Java."));
  }

  private static Object read(java.lang.reflect.Field field) {
    return ReflectionSupport.tryToReadFieldValue(field, null)
        .getOrThrow(IllegalStateException::new);
  }
}
