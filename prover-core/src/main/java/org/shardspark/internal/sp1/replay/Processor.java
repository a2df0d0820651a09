package org.shardspark.internal.sp1.replay;

import static org.shardspark.internal.format.MalformedException.require;
import static org.shardspark.internal.sp1.checkpoint.Stretch.CALL_CLOCKS;
import static org.shardspark.internal.sp1.checkpoint.Stretch.CYCLE_CLOCKS;
import static org.shardspark.internal.sp1.rows.record.InstructionRecord.A;
import static org.shardspark.internal.sp1.rows.record.InstructionRecord.B;
import static org.shardspark.internal.sp1.rows.record.InstructionRecord.C;
import static org.shardspark.internal.sp1.rows.record.InstructionRecord.CLOCK;
import static org.shardspark.internal.sp1.rows.record.InstructionRecord.EARLIER_CLOCKS;
import static org.shardspark.internal.sp1.rows.record.InstructionRecord.EARLIER_CLOCK_OF_C;
import static org.shardspark.internal.sp1.rows.record.InstructionRecord.LOW_CLOCK_BITS;
import static org.shardspark.internal.sp1.rows.record.InstructionRecord.RESULT;
import static org.shardspark.internal.sp1.rows.record.InstructionRecord.WORDS_OF_SYSTEM_CALL;
import static org.shardspark.internal.sp1.rows.record.InstructionRecord.WORDS_WITH_ONE_REGISTER;
import static org.shardspark.internal.sp1.rows.record.InstructionRecord.WORDS_WITH_THREE_OPERANDS;
import static org.shardspark.internal.sp1.rows.record.InstructionRecord.WORDS_WITH_TWO_REGISTERS;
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
import org.shardspark.internal.sp1.rows.record.RecordLog;
import org.shardspark.internal.sp1.rows.system.LocalWord;
import org.shardspark.internal.sp1.rows.system.MemoryBump;
import org.shardspark.internal.sp1.rows.system.StateBump;
import org.shardspark.internal.sp1.rows.system.SystemCall;

/** Runs a stretch once more, and leaves an {@link InstructionRecord} for each cycle. */
final class Processor {
  // How long after the start of its cycle each access comes.
  private static final int MEMORY_DELAY = 1;
  private static final int C_DELAY = 2;
  private static final int B_DELAY = 3;
  private static final int A_DELAY = 4;

  private final Instructions instructions;
  private final Stretch stretch;
  private final ShardRecords records;
  private final InstructionLogs logs;
  private final long[] words;
  private final RecordLog stateBumps;
  private final Registers registers;
  private final Oracle oracle;
  private final LocalWords localWords;
  private final SystemCalls systemCalls;

  private long pc;
  private long clock;

  Processor(Instructions instructions, Stretch stretch, ShardRecords records) {
    this.instructions = instructions;
    this.stretch = stretch;
    this.records = records;
    this.logs = new InstructionLogs(records);
    this.words = logs.words();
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
      runBatch(Math.min(endClock, clock + InstructionLogs.BATCH_CYCLES * CYCLE_CLOCKS));
      logs.flush();
    }
    require(
        clock == endClock && pc == stretch.endPc() && oracle.isSpent(),
        "its instructions do not end where it says");
    registers.finish(records.log(MemoryBump.CHIP), records.log(LocalWord.CHIP));
    localWords.finish(records.log(LocalWord.CHIP));
    return systemCalls.retained();
  }

  private void runBatch(long endClock) {
    while (clock < endClock) {
      step();
    }
  }

  private void step() {
    int index = instructions.indexOf(pc);
    long instruction = instructions.at(index);
    switch (opcode(instruction)) {
      case ADDI -> addImmediate(instruction, index);
      case LB, LH, LW, LBU, LHU, LWU, LD -> load(instruction, index);
      case SB, SH, SW, SD -> store(instruction, index);
      case BEQ, BNE, BLT, BGE, BLTU, BGEU -> branch(instruction, index);
      case JAL -> jump(instruction, index);
      case JALR -> jumpIndirectly(instruction, index);
      case AUIPC -> setUpper(instruction, index, pc);
      case LUI -> setUpper(instruction, index, 0);
      case ECALL -> call(instruction, index);
      case EBREAK, UNIMP -> throw new MalformedException("it reaches an instruction that traps");
      default -> compute(instruction, index);
    }
  }

  private void compute(long instruction, int index) {
    int record = logs.add(instruction, WORDS_WITH_THREE_OPERANDS);
    long c = recordC(record, instruction);
    long b = recordAAndB(record, instruction, index);
    retire(instruction, Semantics.compute(opcode(instruction), b, c), CYCLE_CLOCKS);
  }

  /** With x0 as its destination it goes to AluX0, whose records are longer. */
  private void addImmediate(long instruction, int index) {
    if (a(instruction) == 0) {
      compute(instruction, index);
    } else {
      long b = recordAAndB(logs.add(instruction, WORDS_WITH_TWO_REGISTERS), instruction, index);
      retire(instruction, b + operand(instruction), CYCLE_CLOCKS);
    }
  }

  private void setUpper(long instruction, int index, long base) {
    recordA(logs.add(instruction, WORDS_WITH_ONE_REGISTER), instruction, index, 0);
    retire(instruction, base + operand(instruction), CYCLE_CLOCKS);
  }

  private void load(long instruction, int index) {
    int record = logs.add(instruction, WORDS_WITH_THREE_OPERANDS);
    long address = recordAAndB(record, instruction, index) + operand(instruction);
    long word = recordWord(record);
    access(address, word);
    retire(instruction, Semantics.load(opcode(instruction), address, word), CYCLE_CLOCKS);
  }

  private void store(long instruction, int index) {
    int record = logs.add(instruction, WORDS_WITH_THREE_OPERANDS);
    long address = recordAAndB(record, instruction, index) + operand(instruction);
    long a = words[record + A];
    access(address, Semantics.store(opcode(instruction), address, recordWord(record), a));
    retire(instruction, a, CYCLE_CLOCKS);
  }

  private void branch(long instruction, int index) {
    int record = logs.add(instruction, WORDS_WITH_TWO_REGISTERS);
    long b = recordAAndB(record, instruction, index);
    boolean taken = Semantics.branches(opcode(instruction), words[record + A], b);
    moveTo(pc + (taken ? operand(instruction) : Instructions.STEP), CYCLE_CLOCKS);
  }

  private void jump(long instruction, int index) {
    recordA(logs.add(instruction, WORDS_WITH_ONE_REGISTER), instruction, index, 0);
    link(instruction, pc + operand(instruction));
  }

  private void jumpIndirectly(long instruction, int index) {
    long b = recordAAndB(logs.add(instruction, WORDS_WITH_TWO_REGISTERS), instruction, index);
    link(instruction, (b + operand(instruction)) & ~1L);
  }

  private void call(long instruction, int index) {
    int record = logs.add(instruction, WORDS_OF_SYSTEM_CALL);
    recordC(record, instruction);
    recordAAndB(record, instruction, index);
    long code = words[record + A];
    words[record + RESULT] = systemCalls.run(code, clock);
    if (code == SystemCall.HALT.id()) {
      moveTo(SystemCall.HALT_PC, CALL_CLOCKS);
    } else {
      retire(instruction, words[record + RESULT], CALL_CLOCKS);
    }
  }

  private void recordA(int record, long instruction, int index, long earlierClockOfB) {
    long earlierClock = registers.access(a(instruction), clock + A_DELAY);
    words[record + CLOCK] = clockWord(clock, index);
    words[record + EARLIER_CLOCKS] = earlierClocksWord(earlierClock, earlierClockOfB, index);
    words[record + A] = registers.value(a(instruction));
  }

  /** Returns b. */
  private long recordAAndB(int record, long instruction, int index) {
    long b = registers.value(b(instruction));
    recordA(record, instruction, index, registers.access(b(instruction), clock + B_DELAY));
    words[record + B] = b;
    return b;
  }

  /** Returns c, which is accessed before the others. */
  private long recordC(int record, long instruction) {
    long c = operand(instruction);
    long earlierClock = 0;
    if (!hasImmediateC(instruction)) {
      earlierClock = registers.access((int) c, clock + C_DELAY);
      c = registers.value((int) c);
    }
    words[record + C] = c;
    words[record + EARLIER_CLOCK_OF_C] = earlierClock;
    return c;
  }

  /** Returns the word that a load or store finds. */
  private long recordWord(int record) {
    oracle.advance();
    words[record + C] = oracle.value();
    words[record + EARLIER_CLOCK_OF_C] = oracle.clock();
    return oracle.value();
  }

  private void access(long address, long newWord) {
    localWords.access(
        address & -Long.BYTES, oracle.clock(), oracle.value(), clock + MEMORY_DELAY, newWord);
  }

  /** Sets a, and goes on. These chips add to the pc's lowest limb, and leave the carry undone. */
  private void retire(long instruction, long result, int clocks) {
    registers.set(a(instruction), result);
    long next = pc + Instructions.STEP;
    advance(next, clocks, (pc ^ next) >>> Short.SIZE != 0);
  }

  private void link(long instruction, long target) {
    registers.set(a(instruction), pc + Instructions.STEP);
    moveTo(target, CYCLE_CLOCKS);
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
