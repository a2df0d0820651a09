package org.shardspark.internal.sp1.testing;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.shardspark.internal.sp1.testing.Mnemonic.ADDI;
import static org.shardspark.internal.sp1.testing.Mnemonic.BEQ;
import static org.shardspark.internal.sp1.testing.Mnemonic.BNE;
import static org.shardspark.internal.sp1.testing.Mnemonic.JAL;
import static org.shardspark.internal.sp1.testing.Mnemonic.LUI;
import static org.shardspark.internal.sp1.testing.Mnemonic.SLLI;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Writes a guest for SP1, instruction by instruction, and links it. */
public final class Assembler {
  /** The register in which {@link #repeat} counts. */
  public static final int COUNTER = 31;

  private static final int T0 = 5;
  private static final int A0 = 10;

  private static final int ECALL = 0x73;
  private static final int HALT = 0x00;
  private static final int WRITE = 0x02;
  private static final int ENTER_UNCONSTRAINED = 0x03;
  private static final int EXIT_UNCONSTRAINED = 0x04;
  private static final int COMMIT = 0x10;
  private static final int COMMIT_DEFERRED_PROOFS = 0x1a;
  private static final int HINT_READ = 0xf1;
  static final int HINT_LEN = 0xf0;

  private static final int HINT_DESCRIPTOR = 14;

  static final int INSTRUCTION_TICKS = 8;
  private static final int CALL_TICKS = 264;

  /** SP1 loads nothing below this address. */
  private static final long DATA = 0x7800_0000;

  /** Unless an instruction must carry, the code starts here. */
  private static final long TWO_LIMBS = 1L << 32;

  private static final int LIMB = 1 << 16;
  private static final int BRANCH_REACH = 4096;
  private static final int HEADER_BYTES = 64;
  private static final int SEGMENT_HEADER_BYTES = 56;

  private final List<Integer> code = new ArrayList<>();
  private final List<Long> data = new ArrayList<>();
  private long entry = TWO_LIMBS;

  /** The operands are those of the mnemonic's {@link Mnemonic.Form}. */
  public void emit(Mnemonic mnemonic, int a, int b, int c) {
    code.add(mnemonic.encode(a, b, c));
  }

  /** Takes one instruction for 12 signed bits, two for nearly all of 32, and at most eight. */
  public void set(int register, long value) {
    int low = (int) (value << 52 >> 52);
    long high = value - low;
    if (high == 0) {
      emit(ADDI, register, 0, low);
      return;
    }
    if (high == (int) high) {
      emit(LUI, register, 0, (int) high >> 12);
    } else {
      set(register, high >> 12);
      emit(SLLI, register, register, 12);
    }
    if (low != 0) {
      emit(ADDI, register, register, low);
    }
  }

  /** Adds writable words to the program's image, and returns the address of the first. */
  public long data(long... words) {
    long address = DATA + (long) Long.BYTES * data.size();
    for (long word : words) {
      data.add(word);
    }
    return address;
  }

  /** A system call, with its code in t0 and its arguments from a0 on. */
  public void call(int systemCall, long... arguments) {
    set(T0, systemCall);
    for (int i = 0; i < arguments.length; i++) {
      set(A0 + i, arguments[i]);
    }
    ecall();
  }

  public void ecall() {
    code.add(ECALL);
  }

  /**
   * Idles in system calls, and stops less than one instruction before the clock. The code so far
   * must have neither loops nor jumps.
   */
  void idleUntil(long clock) {
    call(WRITE, 1, DATA, 0);
    int callsInLoop = 16;
    int turns = (int) ((clock - ticks(0)) / (callsInLoop * CALL_TICKS + 2 * INSTRUCTION_TICKS)) - 1;
    set(COUNTER, turns);
    int loop = code.size();
    countDown(COUNTER, 1, () -> IntStream.range(0, callsInLoop).forEach(call -> ecall()));
    long reached = 1 + ticks(0) + (turns - 1) * ticks(loop);
    for (long i = 0; i < (clock - reached) / INSTRUCTION_TICKS; i++) {
      emit(ADDI, 0, 0, 0);
    }
  }

  /** Of one pass from an instruction to the last. */
  private long ticks(int first) {
    return code.stream()
        .skip(first)
        .mapToLong(i -> i == ECALL ? CALL_TICKS : INSTRUCTION_TICKS)
        .sum();
  }

  /** A loop, whose body is written once. */
  public void repeat(int times, Runnable body) {
    set(COUNTER, times);
    countDown(COUNTER, 1, body);
  }

  /** Runs the body and takes the step from the register, until that is zero. */
  void countDown(int register, int step, Runnable body) {
    int start = code.size();
    body.run();
    emit(ADDI, register, register, -step);
    int offset = Integer.BYTES * (start - code.size());
    if (offset >= -BRANCH_REACH) {
      emit(BNE, register, 0, offset);
    } else {
      emit(BEQ, register, 0, 2 * Integer.BYTES);
      emit(JAL, 0, 0, offset - Integer.BYTES);
    }
  }

  /**
   * Puts the part's last instruction where pc + 4 carries. The first time, all code moves so that
   * this is at 2^32. Later parts lie at multiples of 2^16, behind a gap that the guest jumps over.
   */
  void carryingPc(Runnable part) {
    int start = code.size();
    part.run();
    long bytes = (long) Integer.BYTES * code.size();
    int gap = Math.floorMod(-entry - bytes, LIMB);
    if (entry == TWO_LIMBS) {
      entry -= bytes;
    } else if (gap > 0) {
      code.addAll(start, Collections.nCopies(gap / Integer.BYTES, ADDI.encode(0, 0, 0)));
      code.set(start, JAL.encode(0, 0, gap));
    }
  }

  /** SP1 undoes all that the body does but its hints, and then goes on behind it. */
  void unconstrained(Runnable body) {
    call(ENTER_UNCONSTRAINED);
    emit(BNE, T0, 0, 2 * Integer.BYTES);
    int start = code.size();
    body.run();
    call(EXIT_UNCONSTRAINED);
    code.add(start, JAL.encode(0, 0, Integer.BYTES * (code.size() - start + 1)));
  }

  /** Makes these bytes the next input. */
  void hint(long address, int bytes) {
    call(WRITE, HINT_DESCRIPTOR, address, bytes);
  }

  /** Puts the next input in memory that nothing has used. */
  void readInput(long address) {
    call(HINT_LEN);
    emit(ADDI, A0 + 1, T0, 0);
    call(HINT_READ, address);
  }

  /** Commits the first words of the output's digest, at least one, as SP1 demands, and halts. */
  public void halt(int... digest) {
    for (int i = 0; i < digest.length; i++) {
      call(COMMIT, i, Integer.toUnsignedLong(digest[i]));
      call(COMMIT_DEFERRED_PROOFS, i, 0);
    }
    call(HALT, 0);
  }

  /** A 64-bit executable with one segment of data and one of code. */
  public byte[] elf() {
    int dataOffset = HEADER_BYTES + 2 * SEGMENT_HEADER_BYTES;
    int dataBytes = Long.BYTES * data.size();
    int codeBytes = Integer.BYTES * code.size();
    ByteBuffer file = ByteBuffer.allocate(dataOffset + dataBytes + codeBytes).order(LITTLE_ENDIAN);
    file.put(new byte[] {0x7f, 'E', 'L', 'F', 2, 1, 1}).position(16);
    // An executable for RISC-V, of version 1, with no sections.
    file.putShort((short) 2).putShort((short) 0xf3).putInt(1);
    file.putLong(entry).putLong(HEADER_BYTES).putLong(0).putInt(0);
    file.putShort((short) HEADER_BYTES).putShort((short) SEGMENT_HEADER_BYTES).putShort((short) 2);
    file.position(HEADER_BYTES);
    putSegment(file, 0b110, dataOffset, DATA, dataBytes);
    putSegment(file, 0b101, dataOffset + dataBytes, entry, codeBytes);
    data.forEach(file::putLong);
    code.forEach(file::putInt);
    return file.array();
  }

  private static void putSegment(
      ByteBuffer file, int readWriteExecute, int offset, long address, int bytes) {
    file.putInt(1).putInt(readWriteExecute).putLong(offset).putLong(address).putLong(address);
    file.putLong(bytes).putLong(bytes).putLong(Integer.BYTES);
  }
}
