package org.shardspark.internal.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.field.Field;

class DeclarationsTest {
  private static final String SOURCE =
      """
      constexpr u32 SAME = 4, CHANGED = 5, ADDED = 6;
      struct Span { u32* cells; u32 length; };
      struct Swapped { u32 length; u32* cells; };
      struct Grown { u32* cells; u32 length; u32 in_padding; };
      struct Renamed { u32* cells; u32 count; };
      struct alignas(16) Wider { u32* cells; u32 length; };
      __constant__ Span forgotten_symbol;
      #define TWO_SPANS(name, First, Second) KERNEL name(First first, const Second* others) {}
      TWO_SPANS(right, Span, Span)
      TWO_SPANS(swapped_members, Swapped, Span)
      TWO_SPANS(grown_in_memory, Span, Grown)
      TWO_SPANS(renamed_member, Renamed, Span)
      TWO_SPANS(realigned, Span, Wider)
      KERNEL longer(u32* cells, u32 length, u32 more) {}
      KERNEL reordered(u32 length, u32* cells) {}
      KERNEL widened(u32* cells, u64 length) {}
      KERNEL no_pointer(u64 cells, u32 length) {}
      KERNEL hidden_struct(Span* cells, u32 length) {}
      KERNEL no_integer(u32* seed) {}
      KERNEL shorter_array(Run<u32, 4> lanes) {}
      extern "C" __global__ void __launch_bounds__(32) forgotten() {}
      """;

  static final class Declared {
    record Span(Pointer cells, int length) {}

    record TwoSpans(Span first, StructPointer<Span> others) {}

    record Seed(long seed) {}

    record Lanes(@Length(8) @Aligned(16) List<Integer> lanes) {}

    @Mirrors("toy::SAME")
    static final int SAME = 4;

    @Mirrors("toy::CHANGED")
    static final int CHANGED = 4;

    static final Map<String, Kernel<TwoSpans>> STRUCTS =
        Kernel.family(
            "toy",
            "%s",
            List.of("right", "swapped_members", "grown_in_memory", "renamed_member", "realigned"),
            TwoSpans.class);
    static final Map<String, Kernel<Span>> SCALARS =
        Kernel.family(
            "toy",
            "%s",
            List.of("longer", "reordered", "widened", "no_pointer", "hidden_struct", "removed"),
            Span.class);
    static final Kernel<Seed> SEED = new Kernel<>("toy", "no_integer", Seed.class);
    static final Kernel<Lanes> LANES = new Kernel<>("toy", "shorter_array", Lanes.class);

    private Declared() {}
  }

  @Test
  void namesEveryKindOfMismatchAndNothingElse(@TempDir Path work) throws IOException {
    Path folder = Files.createDirectory(work.resolve("sources"));
    Files.writeString(
        folder.resolve("run.cuh"),
        "#include \"ptx.cuh\"\ntemplate <class T, int N> struct alignas(16) Run { T at[N]; };\n");
    Files.writeString(folder.resolve("toy.cu"), SOURCE);

    assertThat(
            new Declarations().inClass(Declared.class).mismatches(folder, Field.KOALA_BEAR, work))
        .containsExactlyInAnyOrder(
            "Kernel toy::longer takes [cells, length, more], and Java passes [cells, length].",
            "Kernel toy::reordered takes [length, cells], and Java passes [cells, length].",
            "Kernel toy::widened, parameter length does not have 4 bytes aligned to 4.",
            "Kernel toy::no_pointer, parameter cells is not a pointer.",
            "Kernel toy::no_integer, parameter seed is not an unsigned integer.",
            "Kernel toy::shorter_array, parameter lanes does not have 32 bytes aligned to 16.",
            "Kernel toy::hidden_struct, parameter cells points to a struct, whose layout Java does not declare.",
            "Kernel toy::swapped_members, parameter first.cells is not at byte 0 of Span.",
            "Kernel toy::swapped_members, parameter first.length is not at byte 8 of Span.",
            "Kernel toy::grown_in_memory, parameter others[] does not have the 2 members of Span.",
            "Kernel toy::renamed_member, parameter first.length is not at byte 8 of Span.",
            "Kernel toy::renamed_member, parameter first.length does not exist.",
            "Kernel toy::realigned, parameter others[] does not have 16 bytes aligned to 8.",
            "Kernel toy::removed does not exist.",
            "Kernel toy::forgotten is not declared in Java.",
            "Symbol toy::forgotten_symbol is not declared in Java.",
            "Constant toy::CHANGED is not 4, as Declared.CHANGED has it.",
            "Constant toy::ADDED is neither mirrored in Java nor listed as unshared.");
  }
}
