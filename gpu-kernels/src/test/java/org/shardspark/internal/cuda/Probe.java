package org.shardspark.internal.cuda;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * C++ that compiles only if the sources are as Java takes them to be. Each line makes one claim, so
 * the lines that nvcc rejects say what differs.
 */
final class Probe {
  /** As inline functions that nothing calls, the kernels cost no code generation. */
  private static final String START =
      """
      #include <stddef.h>
      #include <tuple>
      #include <type_traits>
      #include "ptx.cuh"
      #undef KERNEL
      #undef __launch_bounds__
      #undef __grid_constant__
      #define KERNEL inline __device__ void
      #define __launch_bounds__(...)
      #define __grid_constant__
      template <class... Parameters> std::tuple<Parameters...> parameters_of(void (*)(Parameters...));
      template <class T> T* pointee_of(const T*);
      template <class T, class... Listed> constexpr bool is_listed = (std::is_same_v<T, Listed> || ...);
      template <class T, size_t BYTES, class = void> struct ElementOf { using type = T; };
      template <class T, size_t N, size_t BYTES> struct ElementOf<T[N], BYTES> : ElementOf<T, BYTES> {};
      template <class T, size_t BYTES> struct ElementOf<T, BYTES, std::enable_if_t<sizeof(T::at) != BYTES>>
          : ElementOf<decltype(T::at), BYTES> {};
      """;

  private static final Pattern ERROR = Pattern.compile("probe\\.cu\\((\\d+)\\): error");

  private final List<String> lines = new ArrayList<>();
  private final Map<Integer, String> complaints = new HashMap<>();
  private final String opaque;

  /** A plain {@link Pointer} may point to numbers, and to the {@code opaque} types. */
  Probe(KernelSources sources, List<String> opaque) {
    lines.addAll((START + sources.includes()).lines().toList());
    this.opaque = opaque.stream().map(type -> ", " + type).collect(Collectors.joining());
  }

  static String nameOf(StructType.Member member) {
    return member.field().getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
  }

  /** Parameters of the same sizes and alignments, in the same order, have the same offsets. */
  void parameters(String kernel, StructType declared) {
    for (int i = 0; i < declared.members().size(); i++) {
      StructType.Member member = declared.members().get(i);
      type(
          "std::tuple_element_t<%d, decltype(parameters_of(%s))>".formatted(i, kernel),
          member.type(),
          "Kernel %s, parameter %s".formatted(kernel, nameOf(member)));
    }
  }

  void constant(String expression, long value, String owner) {
    claim(
        "static_cast<unsigned long long>(%s) == %sull"
            .formatted(expression, Long.toUnsignedString(value)),
        "Constant %s is not %d, as %s has it.".formatted(expression, value, owner));
  }

  void type(String expression, DeviceType declared, String where) {
    String type = alias(expression, where + " does not exist.");
    claim(
        "sizeof(%1$s) == %2$d && alignof(%1$s) == %3$d"
            .formatted(type, declared.bytes(), declared.alignment()),
        "%s does not have %d bytes aligned to %d."
            .formatted(where, declared.bytes(), declared.alignment()));
    if (declared instanceof StructType struct) {
      members(type, struct, where);
    } else if (declared instanceof DeviceType.Array array) {
      String element = "ElementOf<%s, %d>::type".formatted(type, array.element().bytes());
      type(element, array.element(), where + "[]");
    } else if (declared instanceof DeviceType.PointerTo pointer) {
      type(pointee(type, where), pointer.element(), where + "[]");
    } else {
      scalar(type, (DeviceType.Scalar) declared, where);
    }
  }

  List<String> mismatches(Nvcc nvcc) {
    Nvcc.Outcome outcome = nvcc.compile(String.join("\n", lines) + "\n");
    List<String> mismatches =
        ERROR
            .matcher(outcome.output())
            .results()
            .map(
                error -> complaints.getOrDefault(Integer.valueOf(error.group(1)), outcome.output()))
            .distinct()
            .toList();
    return mismatches.isEmpty() && !outcome.succeeded() ? List.of(outcome.output()) : mismatches;
  }

  private void members(String type, StructType struct, String where) {
    String bindings =
        IntStream.range(0, struct.members().size())
            .mapToObj(i -> "m" + i)
            .collect(Collectors.joining(", "));
    line(
        "inline void count_%d(%s& all) { auto& [%s] = all; }"
            .formatted(lines.size(), type, bindings),
        "%s does not have the %d members of %s."
            .formatted(where, struct.members().size(), struct.name()));
    for (StructType.Member member : struct.members()) {
      String name = nameOf(member);
      claim(
          "offsetof(%s, %s) == %d".formatted(type, name, member.offset()),
          "%s.%s is not at byte %d of %s.".formatted(where, name, member.offset(), struct.name()));
      type("decltype(%s::%s)".formatted(type, name), member.type(), where + "." + name);
    }
  }

  private void scalar(String type, DeviceType.Scalar declared, String where) {
    switch (declared) {
      case U32, FLAG, U64 ->
          claim("std::is_unsigned_v<" + type + ">", where + " is not an unsigned integer.");
      case EXT -> claim("std::is_same_v<" + type + ", Ext>", where + " is not an Ext.");
      case LIMBS -> claim("std::is_same_v<" + type + ", Limbs>", where + " is not Limbs.");
      case POINTER ->
          claim(
              "std::is_arithmetic_v<%1$s> || is_listed<%1$s, void%2$s>"
                  .formatted(pointee(type, where), opaque),
              where + " points to a struct, whose layout Java does not declare.");
    }
  }

  private String pointee(String type, String where) {
    return alias(
        "std::remove_pointer_t<decltype(pointee_of(std::declval<" + type + ">()))>",
        where + " is not a pointer.");
  }

  private String alias(String expression, String complaint) {
    String alias = "Probed" + lines.size();
    line("using " + alias + " = " + expression + ";", complaint);
    return alias;
  }

  private void claim(String condition, String complaint) {
    line("static_assert(" + condition + ");", complaint);
  }

  private void line(String code, String complaint) {
    lines.add(code);
    complaints.put(lines.size(), complaint);
  }
}
