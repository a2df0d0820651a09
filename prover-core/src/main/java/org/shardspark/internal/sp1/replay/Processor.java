package org.shardspark.internal.sp1.replay;

import static org.shardspark.internal.format.MalformedException.require;
import static org.shardspark.internal.sp1.rows.record.InstructionRecord.LOW_CLOCK_BITS;
import static org.shardspark.internal.sp1.rows.record.InstructionRecord.clockWord;
import static org.shardspark.internal.sp1.rows.record.InstructionRecord.earlierClocksWord;
import static org.shardspark.internal.sp1.rows.record.InstructionTable.a;
import static org.shardspark.internal.sp1.rows.record.InstructionTable.b;
import static org.shardspark.internal.sp1.rows.record.InstructionTable.hasImmediateC;
import static org.shardspark.internal.sp1.rows.record.InstructionTable.opcode;
import static org.shardspark.internal.sp1.rows.record.InstructionTable.operand;

import java.util.List;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.sp1.checkpoint.Stretch;
import org.shardspark.internal.sp1.rows.record.Call;
import org.shardspark.internal.sp1.rows.record.InstructionRecord;
import org.shardspark.internal.sp1.rows.record.Opcode;
import org.shardspark.internal.sp1.rows.record.RecordLog;
import org.shardspark.internal.sp1.rows.system.LocalWord;
import org.shardspark.internal.sp1.rows.system.MemoryBump;
import org.shardspark.internal.sp1.rows.system.StateBump;
import org.shardspark.internal.sp1.rows.system.SystemCall;

/** Runs a stretch once more, and leaves an {@link InstructionRecord} for each cycle. */
final class Processor {
  private static final int CYCLE_CLOCKS = 8;
  private static final int CALL_CLOCKS = CYCLE_CLOCKS + 256;

  // How long after the start of its cycle each access comes.
  private static final int MEMORY_DELAY = 1;
  private static final int C_DELAY = 2;
  private static final int B_DELAY = 3;
  private static final int A_DELAY = 4;

  private final Instructions instructions;
  private final Stretch stretch;
  private final ShardRecords records;
  private final InstructionLogs logs;
  private final RecordLog stateBumps;
  private final Registers registers;
  private final Oracle oracle;
  private final LocalWords localWords;
  private final SystemCalls systemCalls;

  private long pc;
  private long clock;
  private int index;
  private long instruction;

  Processor(Instructions instructions, Stretch stretch, ShardRecords records) {
    this.instructions = instructions;
    this.stretch = stretch;
    this.records = records;
    this.logs = new InstructionLogs(records);
    this.stateBumps = records.log(StateBump.CHIP);
    this.registers = new Registers(stretch);
    this.oracle = new Oracle(stretch.oracle());
    int entries = stretch.oracle().capacity() / Stretch.ENTRY_WORDS;
    this.localWords = new LocalWords(Math.min(records.rows(LocalWord.CHIP), entries));
    this.systemCalls = new SystemCalls(registers, oracle, localWords, records);
    this.pc = stretch.startPc();
    this.clock = stretch.startClock();
  }

  /** Returns the calls of precompiles whose rows are in this shard. */
  List<Call> run() {
    long endClock = stretch.endClock();
    while (clock < endClock) {
      step();
    }
    require(
        clock == endClock && pc == stretch.endPc() && oracle.isSpent(),
        "its instructions do not end where it says");
    registers.finish(records.log(MemoryBump.CHIP), records.log(LocalWord.CHIP));
    localWords.finish(records.log(LocalWord.CHIP));
    return systemCalls.retained();
  }

  private void step() {
    index = instructions.indexOf(pc);
    instruction = instructions.at(index);
    Opcode opcode = opcode(instruction);
    RecordLog log = logs.of(opcode, a(instruction));
    switch (opcode) {
      case ADDI -> addImmediate(log);
      case LB, LH, LW, LBU, LHU, LWU, LD -> load(opcode, log);
      case SB, SH, SW, SD -> store(opcode, log);
      case BEQ, BNE, BLT, BGE, BLTU, BGEU -> branch(opcode, log);
      case JAL -> jump(log);
      case JALR -> jumpIndirectly(log);
      case AUIPC -> setUpper(pc, log);
      case LUI -> setUpper(0, log);
      case ECALL -> call(log);
      case EBREAK, UNIMP -> throw new MalformedException("it reaches an instruction that traps");
      default -> compute(opcode, log);
    }
  }

  private void compute(Opcode opcode, RecordLog log) {
    long c = operand(instruction);
    long earlierClock = 0;
    if (!hasImmediateC(instruction)) {
      earlierClock = registers.access((int) c, clock + C_DELAY);
      c = registers.value((int) c);
    }
    long b = recordAAndB(log);
    log.put(c, earlierClock);
    retire(Semantics.compute(opcode, b, c), CYCLE_CLOCKS);
  }

  /** With x0 as its destination it goes to AluX0, whose records are longer. */
  private void addImmediate(RecordLog log) {
    if (a(instruction) == 0) {
      compute(Opcode.ADDI, log);
    } else {
      retire(recordAAndB(log) + operand(instruction), CYCLE_CLOCKS);
    }
  }

  private void setUpper(long base, RecordLog log) {
    recordA(log);
    retire(base + operand(instruction), CYCLE_CLOCKS);
  }

  private void load(Opcode opcode, RecordLog log) {
    long address = recordAAndB(log) + operand(instruction);
    oracle.advance();
    recordWord(log, address, oracle.value());
    retire(Semantics.load(opcode, address, oracle.value()), CYCLE_CLOCKS);
  }

  private void store(Opcode opcode, RecordLog log) {
    long address = recordAAndB(log) + operand(instruction);
    long a = registers.value(a(instruction));
    oracle.advance();
    recordWord(log, address, Semantics.store(opcode, address, oracle.value(), a));
    retire(a, CYCLE_CLOCKS);
  }

  private void branch(Opcode opcode, RecordLog log) {
    long b = recordAAndB(log);
    boolean taken = Semantics.branches(opcode, registers.value(a(instruction)), b);
    moveTo(pc + (taken ? operand(instruction) : Instructions.STEP), CYCLE_CLOCKS);
  }

  private void jump(RecordLog log) {
    recordA(log);
    link(pc + operand(instruction));
  }

  private void jumpIndirectly(RecordLog log) {
    link((recordAAndB(log) + operand(instruction)) & ~1L);
  }

  private void link(long target) {
    registers.set(a(instruction), pc + Instructions.STEP);
    moveTo(target, CYCLE_CLOCKS);
  }

  private void call(RecordLog log) {
    int c = (int) operand(instruction);
    long earlierClock = registers.access(c, clock + C_DELAY);
    recordAAndB(log);
    long code = registers.value(a(instruction));
    long result = systemCalls.run(code, clock);
    log.put(registers.value(c), earlierClock).put(result);
    if (code == SystemCall.HALT.id()) {
      moveTo(SystemCall.HALT_PC, CALL_CLOCKS);
    } else {
      retire(result, CALL_CLOCKS);
    }
  }

  private void recordA(RecordLog log) {
    long ofA = registers.access(a(instruction), clock + A_DELAY);
    log.put(clockWord(clock, index), earlierClocksWord(ofA, 0, index))
        .put(registers.value(a(instruction)));
  }

  /** Returns b. */
  private long recordAAndB(RecordLog log) {
    long ofB = registers.access(b(instruction), clock + B_DELAY);
    long ofA = registers.access(a(instruction), clock + A_DELAY);
    long b = registers.value(b(instruction));
    log.put(clockWord(clock, index), earlierClocksWord(ofA, ofB, index))
        .put(registers.value(a(instruction)), b);
    return b;
  }

  private void recordWord(RecordLog log, long address, long newValue) {
    log.put(oracle.value(), oracle.clock());
    localWords.access(
        address & -Long.BYTES, oracle.clock(), oracle.value(), clock + MEMORY_DELAY, newValue);
  }

  /** Sets a, and goes on. These chips add to the pc's lowest limb, and leave the carry undone. */
  private void retire(long result, int clocks) {
    registers.set(a(instruction), result);
    long next = pc + Instructions.STEP;
    advance(next, clocks, (pc ^ next) >>> Short.SIZE != 0);
  }

  private void moveTo(long next, int clocks) {
    advance(next, clocks, /* pcCarries= */ false);
  }

  private void advance(long next, int clocks, boolean pcCarries) {
    if (pcCarries || (clock ^ (clock + clocks)) >>> LOW_CLOCK_BITS != 0) {
      StateBump.record(stateBumps, clock, clocks, next, pcCarries);
    }
    pc = next;
    clock += clocks;
  }
}
