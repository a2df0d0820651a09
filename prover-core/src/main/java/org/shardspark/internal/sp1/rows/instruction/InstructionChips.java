package org.shardspark.internal.sp1.rows.instruction;

import static java.util.Map.entry;

import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.rows.Columns;
import org.shardspark.internal.rows.RowProgram;
import org.shardspark.internal.sp1.rows.gadget.Format;
import org.shardspark.internal.sp1.rows.gadget.Instruction;

/**
 * The row programs of SP1's chips for instructions, but for system calls.
 *
 * <p>A chip's {@link Format} sets the columns of its clock, pc and operands. Its method sets the
 * rest, by their names in the machine file. Rows of padding are 0 unless a second method is given.
 */
public final class InstructionChips {
  private InstructionChips() {}

  /** By the chip's name. */
  public static Map<String, Function<Chip, RowProgram>> programs() {
    return Map.ofEntries(
        entry("Add", program(Format.REGISTERS, Sums::add)),
        entry("Addi", program(Format.IMMEDIATE, Sums::addImmediate)),
        entry("Addw", program(Format.REGISTER_OR_IMMEDIATE, Sums::addWord)),
        entry("Sub", program(Format.REGISTERS, Sums::subtract)),
        entry("Subw", program(Format.REGISTERS, Sums::subtractWord)),
        entry("UType", program(Format.TWO_IMMEDIATES, Sums::upperImmediate)),
        entry("Bitwise", program(Format.REGISTER_OR_IMMEDIATE, Logic::bitwise)),
        entry("Lt", program(Format.REGISTER_OR_IMMEDIATE, Logic::lessThan)),
        entry("ShiftLeft", program(Format.REGISTER_OR_IMMEDIATE, Shifts::left, Shifts::padLeft)),
        entry("ShiftRight", program(Format.REGISTER_OR_IMMEDIATE, Shifts::right, Shifts::padRight)),
        entry("Mul", program(Format.REGISTERS, Products::multiply)),
        entry("DivRem", program(Format.REGISTERS, Division::divide, Division::pad)),
        entry("AluX0", program(Format.REGISTER_OR_IMMEDIATE, InstructionChips::discard)),
        entry("Branch", program(Format.IMMEDIATE, Jumps::branch)),
        entry("Jal", program(Format.TWO_IMMEDIATES, Jumps::direct)),
        entry("Jalr", program(Format.IMMEDIATE, Jumps::indirect)),
        entry("LoadByte", program(Format.MEMORY, Transfers::loadByte)),
        entry("LoadHalf", program(Format.MEMORY, Transfers::loadHalf)),
        entry("LoadWord", program(Format.MEMORY, Transfers::loadWord)),
        entry("LoadDouble", program(Format.MEMORY, Transfers::moveDouble)),
        entry("LoadX0", program(Format.MEMORY, Transfers::loadIntoX0)),
        entry("StoreByte", program(Format.MEMORY, Transfers::storeByte)),
        entry("StoreHalf", program(Format.MEMORY, Transfers::storeHalf)),
        entry("StoreWord", program(Format.MEMORY, Transfers::storeWord)),
        entry("StoreDouble", program(Format.MEMORY, Transfers::moveDouble)));
  }

  /** Any arithmetic whose destination is x0, so that it has no result to prove. */
  private static void discard(Columns columns, Instruction instruction) {
    columns.set("opcode", instruction.opcode()).set("is_real", 1);
  }

  private static Function<Chip, RowProgram> program(
      Format format, BiConsumer<Columns, Instruction> own) {
    return program(format, own, padding -> {});
  }

  private static Function<Chip, RowProgram> program(
      Format format, BiConsumer<Columns, Instruction> own, Consumer<Columns> padding) {
    return chip ->
        new RowProgram(
            Field.KOALA_BEAR,
            chip,
            format.shape(),
            row -> own.accept(row.columns(), format.begin(row)),
            row -> padding.accept(row.columns()));
  }
}
