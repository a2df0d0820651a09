import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.gpu.constraints.ChipPrograms;
import org.shardspark.internal.gpu.constraints.ChunkCompiler.Variant;
import org.shardspark.internal.ptx.Reading;
import org.shardspark.internal.sp1.Sp1KeyedMachine;
import org.shardspark.internal.sp1.compressed.RecursionMachines;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.sp1.machine.Parameters;

/**
 * {@code WriteChunks BATCH FOLDER} leaves in the folder the PTX of the constraints of the batch's
 * SP1 machine and of SP1's recursion, for {@code ship-kernels}. A file that is already right is not touched.
 */
final class WriteChunks {
  /** These have 95% of the machine's distinct code, which would take half an hour to compile. */
  private static final Pattern BIG_INTEGERS = Pattern.compile("(Bls|Bn254|Ed|Secp|Uint256).*");

  /** Only the tables of counts have shorter chunks, and too few rows for those to be compiled. */
  private static final int LEAST_INSTRUCTIONS = 16;

  private WriteChunks() {}

  public static void main(String[] arguments) throws IOException {
    Batch batch = Batch.open(new LocalFolder(Path.of(arguments[0])));
    Path folder = Files.createDirectories(Path.of(arguments[1]));
    Map<Path, Variant> wanted = new HashMap<>();
    Machine core = ((Sp1KeyedMachine) batch.keyedMachine()).machine();
    List<Chip> chips =
        Stream.of(core, RecursionMachines.compress(), RecursionMachines.wrap())
            .flatMap(machine -> machine.chips().stream())
            .toList();
    for (Chip chip : chips) {
      if (!BIG_INTEGERS.matcher(chip.name()).matches()) {
        variantsOf(chip).forEach(each -> wanted.put(folder.resolve(each.name() + ".ptx"), each));
      }
    }
    try (Stream<Path> files = Files.list(folder)) {
      for (Path unwanted : files.filter(file -> !wanted.containsKey(file)).toList()) {
        Files.delete(unwanted);
      }
    }
    for (Map.Entry<Path, Variant> entry : wanted.entrySet()) {
      String ptx = entry.getValue().source().ptx();
      if (!Files.exists(entry.getKey()) || !Files.readString(entry.getKey()).equals(ptx)) {
        Files.writeString(entry.getKey(), ptx);
      }
    }
  }

  private static List<Variant> variantsOf(Chip chip) {
    int points = Parameters.MAX_CONSTRAINT_DEGREE;
    return new ChipPrograms()
        .of(chip).parts().stream()
            .filter(part -> part.shape().instructions() >= LEAST_INSTRUCTIONS)
            .flatMap(
                part ->
                    Stream.of(Reading.BASE_PAIRS, Reading.EXT_PAIRS)
                        .map(each -> new Variant(chip.air().field(), part.shape(), each, points)))
            .toList();
  }
}
