package org.shardspark.internal.openvm;

import static org.shardspark.internal.format.MalformedException.require;

import java.util.List;
import java.util.Optional;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.openvm.compressed.Commits;
import org.shardspark.internal.openvm.machine.Component;
import org.shardspark.internal.openvm.machine.Machine;
import org.shardspark.internal.openvm.machine.SegmentShape;
import org.shardspark.internal.openvm.machine.ShapeRules;
import org.shardspark.internal.openvm.machine.SystemChip;
import org.shardspark.internal.openvm.machine.VerifyingKey;
import org.shardspark.internal.openvm.proof.SegmentProof;

/** A program's key on OpenVM's virtual machine, whose only fixed columns are the instructions. */
record Rv32im(Machine machine, VerifyingKey key) {
  static final String NAME = "OpenVM 2.0.2 RV32IM";

  /** Of the instructions' columns: pc, opcode, a, b, c, d, e, f and g. */
  private static final int OPERAND_D = 5;

  private static final int OPCODE_LIMIT = 0x300;
  private static final int EXTENDED_OPCODE_LIMIT = 0x800;

  /**
   * None for a machine that is neither known nor extended. A known one must have its own pre-hash,
   * which the program key leaves open.
   */
  static Optional<Rv32im> of(Machine machine, String machineDigest, VerifyingKey key) {
    return KnownMachines.has(machineDigest, key.preHash()) || isExtended(machine, key)
        ? Optional.of(new Rv32im(machine, key))
        : Optional.empty();
  }

  /** Whether it is a program's key for one of these machines, which share their memory's form. */
  static boolean isKey(Machine machine, VerifyingKey key) {
    return isExtended(machine, key)
        || (key.start().isPresent() && KnownMachines.isOfDefaultMachine(key.preHash()));
  }

  /**
   * The bridge adds to the name whatever an {@code openvm.toml} has changed. The name is part of
   * the machine's file, so it is as true as the rest to a verifier who trusts that file.
   */
  private static boolean isExtended(Machine machine, VerifyingKey key) {
    return machine.name().startsWith(NAME + " ")
        && key.start().isPresent()
        && !key.roots(new Rv32im(machine, key).program()).isEmpty();
  }

  /** The commitment to the executable. */
  String programKey() {
    return Commits.spell(Commits.ofProgram(key.roots(program()).get(0), key.start().orElseThrow()));
  }

  /**
   * The program key leaves open the height of the instructions. Their root is that of the columns
   * end to end and then zeros, so it opens at any height, as another program.
   *
   * <p>At twice the height or more, the columns from d on lie in the zeros, whereas d is 1 in every
   * instruction that uses a register. At half or less, a later address stands in the first
   * instruction's opcode, and so no run can start if all those addresses are above the opcodes.
   */
  void checkHeight(SegmentProof proof) {
    int opcodes = isExtended(machine, key) ? EXTENDED_OPCODE_LIMIT : OPCODE_LIMIT;
    require(
        key.start().orElseThrow().pc() >= opcodes && !opensOperandDAsZero(proof),
        "its program may have another height than the one that the program key stands for");
  }

  /** A proof that lacks the value does not verify. */
  private boolean opensOperandDAsZero(SegmentProof proof) {
    SegmentShape shape =
        new ShapeRules(machine, key, MalformedException::new).shape(proof.logHeights());
    int table =
        shape.tables().stream().map(SegmentShape.Table::component).toList().indexOf(program());
    return proof.zerocheck().openings().stream()
        .skip(table)
        .limit(1)
        .flatMap(List::stream)
        .flatMap(List::stream)
        .skip((long) program().chip().mainWidth() + OPERAND_D)
        .limit(1)
        .anyMatch(Ext::isZero);
  }

  private Component program() {
    return machine.components().get(SystemChip.PROGRAM.id());
  }
}
