package org.shardspark.internal.sp1.rows.instruction;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.shardspark.internal.air.Air;
import org.shardspark.internal.air.Lookup;
import org.shardspark.internal.rows.RowProgram;
import org.shardspark.internal.sp1.rows.record.InstructionRecord;
import org.shardspark.internal.sp1.rows.record.InstructionTable;
import org.shardspark.internal.sp1.rows.record.Opcode;
import org.shardspark.internal.sp1.testing.RandomProgram;
import org.shardspark.internal.testing.machines.Example;
import org.shardspark.internal.testing.plain.PlainRows;

/**
 * Holds rows to SP1's constraints, which need no bridge. Those are sound, so a row that obeys them
 * and looks up the right instruction has the right result.
 */
class InstructionChipsTest {
  /** It needs both of the record's fields. */
  private static final int INDEX = 0x1_2345;

  /** The next one carries through two limbs. */
  private static final long PC = (1L << 32) - 4;

  private final Random random = new Random(1);
  private final LongBuffer table =
      LongBuffer.allocate(InstructionTable.FIRST_INSTRUCTION + INDEX + 1)
          .put(InstructionTable.FIRST_PC, PC - 4L * INDEX);

  private record Case(Opcode opcode, int registerA, boolean immediate, long x, long y) {}

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "Add, ADD, 1, false",
    "Addi, ADDI, 1, true",
    "Addw, ADDW, 1, false true",
    "Sub, SUB, 1, false",
    "Subw, SUBW, 1, false",
    "UType, LUI AUIPC, 0 1, true",
    "Bitwise, XOR OR AND, 1, false true",
    "Lt, SLT SLTU, 1, false true",
    "ShiftLeft, SLL SLLW, 1, false true",
    "ShiftRight, SRL SRA SRLW SRAW, 1, false true",
    "Mul, MUL MULH MULHU MULHSU MULW, 1, false",
    "DivRem, DIV DIVU REM REMU DIVW DIVUW REMW REMUW, 1, false",
    "AluX0, XOR SRAW, 0, false true",
    "Branch, BEQ BNE BLT BGE BLTU BGEU, 0 1, true",
    "Jal, JAL, 0 1, true",
    "Jalr, JALR, 0 1, true",
    "LoadByte, LB LBU, 1, true",
    "LoadHalf, LH LHU, 1, true",
    "LoadWord, LW LWU, 1, true",
    "LoadDouble, LD, 1, true",
    "LoadX0, LB LBU LH LHU LW LWU LD, 0, true",
    "StoreByte, SB, 0 1, true",
    "StoreHalf, SH, 0 1, true",
    "StoreWord, SW, 0 1, true",
    "StoreDouble, SD, 0 1, true"
  })
  void rowsObeyTheirChip(String chip, String opcodes, String registersA, String immediates) {
    RowProgram program = program(chip);
    for (String opcode : opcodes.split(" ", -1)) {
      for (String a : registersA.split(" ", -1)) {
        for (String immediate : immediates.split(" ", -1)) {
          cases(Opcode.valueOf(opcode), Integer.parseInt(a), Boolean.parseBoolean(immediate))
              .forEach(
                  each ->
                      assertThat(faults(program, row(program, each), List.of(each.opcode())))
                          .as("%s", each)
                          .isEmpty());
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("chips")
  void paddingObeysItsChipAndExecutesNothing(String chip) {
    RowProgram program = program(chip);
    int[] padding = new PlainRows(program, LongBuffer.allocate(0), Map.of()).row(0);
    assertThat(faults(program, padding, List.of())).isEmpty();
  }

  /** Only its range check ties down a difference of clocks, and only a constraint a quotient. */
  @Test
  void aWrongCellIsAFault() {
    RowProgram program = program("DivRem");
    for (String column : List.of("adapter.op_a_memory.access_timestamp.diff_low_limb", "a[0]")) {
      int[] cells = row(program, new Case(Opcode.DIV, 1, false, 100, 7));
      cells[program.columnNames().indexOf(column)] ^= 1;
      assertThat(faults(program, cells, List.of(Opcode.DIV))).as(column).isNotEmpty();
    }
  }

  static Stream<String> chips() {
    return InstructionChips.programs().keySet().stream().sorted();
  }

  private static RowProgram program(String name) {
    return Example.batch().machine().chips().stream()
        .filter(chip -> chip.name().equals(name))
        .map(requireNonNull(InstructionChips.programs().get(name)))
        .findFirst()
        .orElseThrow();
  }

  /** All pairs of edge operands, and random ones whose second has each amount of a shift. */
  private List<Case> cases(Opcode opcode, int registerA, boolean immediate) {
    List<Case> cases = new ArrayList<>();
    for (long x : RandomProgram.edgeOperands()) {
      for (long y : RandomProgram.edgeOperands()) {
        cases.add(new Case(opcode, registerA, immediate, x, y));
      }
    }
    for (int amount = 0; amount < Long.SIZE; amount++) {
      long y = (random.nextLong() >> random.nextInt(Long.SIZE)) << 6 | amount;
      cases.add(new Case(opcode, registerA, immediate, random.nextLong(), y));
    }
    return cases;
  }

  private int[] row(RowProgram program, Case each) {
    int alignment = alignment(each.opcode());
    int operand =
        switch (each.opcode()) {
          case BEQ, BNE, BLT, BGE, BLTU, BGEU, JAL -> 4 * (random.nextInt(2048) - 1024);
          default -> each.immediate() ? (int) each.y() : 3;
        };
    long b = each.x();
    if (alignment > 0) {
      long address = random.nextLong(1 << 16, 1L << 48) & -alignment;
      b = address - operand + (each.opcode() == Opcode.JALR ? random.nextInt(2) : 0);
    }
    long clock = random.nextLong(2, 1 << 10) << 24 | random.nextLong(1, 1 << 21) << 3 | 1;
    long low = clock % (1 << 24);
    long[] words = new long[InstructionRecord.WORDS_WITH_THREE_OPERANDS];
    words[InstructionRecord.CLOCK] = InstructionRecord.clockWord(clock, INDEX);
    words[InstructionRecord.EARLIER_CLOCKS] =
        InstructionRecord.earlierClocksWord(random.nextLong(low), random.nextLong(low), INDEX);
    words[InstructionRecord.A] = each.registerA() == 0 ? 0 : each.y();
    words[InstructionRecord.B] = b;
    if (alignment > 0) {
      words[InstructionRecord.C] = each.x();
      words[InstructionRecord.EARLIER_CLOCK_OF_C] =
          clock - random.nextLong(random.nextBoolean() ? low : clock);
    } else {
      words[InstructionRecord.C] = each.immediate() ? operand : each.y();
      words[InstructionRecord.EARLIER_CLOCK_OF_C] = each.immediate() ? 0 : random.nextLong(low);
    }
    table.put(
        InstructionTable.FIRST_INSTRUCTION + INDEX,
        InstructionTable.encode(each.opcode(), each.registerA(), 2, each.immediate(), operand));
    LongBuffer record = LongBuffer.wrap(words, 0, program.shape().words());
    return new PlainRows(program, record, Map.of(InstructionTable.TABLE, table)).row(0);
  }

  /** Of b + c, or 0 if that is no address. */
  private static int alignment(Opcode opcode) {
    return switch (opcode) {
      case LB, LBU, SB -> 1;
      case LH, LHU, SH -> 2;
      case LW, LWU, SW, JALR -> 4;
      case LD, SD -> 8;
      default -> 0;
    };
  }

  private static List<String> faults(RowProgram program, int[] cells, List<Opcode> executed) {
    Air air = program.chip().air();
    int[] nodes = air.evaluate(column -> 0, column -> cells[column], List.of());
    List<String> faults = new ArrayList<>();
    IntStream.range(0, air.constraints().size())
        .filter(i -> nodes[air.constraints().get(i)] != 0)
        .forEach(i -> faults.add("constraint " + i));
    tuples(air, nodes, "Byte")
        .filter(tuple -> !isByteFact(tuple.get(0), tuple.get(1), tuple.get(2), tuple.get(3)))
        .forEach(tuple -> faults.add("bytes " + tuple));
    List<List<Integer>> fetched =
        tuples(air, nodes, "Program").map(tuple -> tuple.subList(0, 4)).toList();
    if (!fetched.equals(executed.stream().map(InstructionChipsTest::pcAndOpcode).toList())) {
      faults.add("instructions " + fetched);
    }
    return faults;
  }

  private static List<Integer> pcAndOpcode(Opcode opcode) {
    return List.of((int) PC & 0xffff, (int) (PC >> 16), 0, opcode.number());
  }

  private static Stream<List<Integer>> tuples(Air air, int[] nodes, String bus) {
    return air.lookups().stream()
        .filter(lookup -> lookup.busName().equals(bus) && nodes[lookup.multiplicity()] != 0)
        .map(Lookup::values)
        .map(values -> values.stream().map(node -> nodes[node]).toList());
  }

  /** Whether the Byte or Range chip has this tuple. */
  private static boolean isByteFact(int operation, int a, int b, int c) {
    boolean bytes = b < 256 && c < 256;
    return switch (operation) {
      case 0 -> bytes && a == (b & c);
      case 1 -> bytes && a == (b | c);
      case 2 -> bytes && a == (b ^ c);
      case 3 -> bytes && a == 0;
      case 4 -> bytes && a == (b < c ? 1 : 0);
      case 5 -> bytes && a == b >> 7 && c == 0;
      case 6 -> b <= 16 && a < 1 << b && c == 0;
      default -> false;
    };
  }
}
