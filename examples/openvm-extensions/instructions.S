// Runs every instruction of RV32IM, of OpenVM's input and output, and of its
// Keccak extension, on each pair of some awkward numbers. It opens one input of
// at least 8 bytes, and reveals a checksum of all results.

#define sum s0
#define x s1
#define y s2
#define scratch s3
#define first s4
#define second s5

.macro mix result
  slli t1, sum, 5
  add sum, sum, t1
  xor sum, sum, \result
.endm

.macro compute operation, operands:vararg
  \operation t0, \operands
  mix t0
.endm

.data
numbers:
  .word 0, 1, 2, 31, 32, 0x80, 0xff, 0x8000, 0x7fffffff, 0x80000000
  .word 0x80000001, 0xfffffffe, 0xffffffff, 0x12345678, 0xdeadbeef
numbers_end:
text: .ascii "Done\n"
.balign 4
  .zero 16
state: .zero 200

.text
.globl _start
_start:
  lla scratch, state
  .insn i 0x0b, 3, x0, x0, 0       // Opens the input.
  .insn i 0x0b, 1, scratch, x0, 0  // Reads its length.
  li t0, 2
  .insn i 0x0b, 1, scratch, t0, 1  // Reads two words.
  lw sum, 4(scratch)
  .insn i 0x0b, 3, t0, x0, 2       // Draws two words at random.
  .insn i 0x0b, 1, scratch, t0, 1

  lla first, numbers
1:
  lla second, numbers
2:
  lw x, 0(first)
  lw y, 0(second)
  call pair
  addi second, second, 4
  lla t0, numbers_end
  bne second, t0, 2b

  lla t0, numbers
  sub t1, first, t0
  .insn r 0x0b, 4, 1, scratch, t0, t1  // Absorbs from 0 to 56 bytes.
  .insn r 0x0b, 4, 0, scratch, x0, x0  // Permutes.
  compute lw, 196(scratch)
  addi first, first, 4
  lla t0, numbers_end
  bne first, t0, 1b

  lla t0, text
  li t1, 5
  .insn i 0x0b, 3, t0, t1, 1   // Prints.
  .insn i 0x0b, 2, x0, sum, 0  // Reveals.
  li t0, 32
  .insn i 0x0b, 2, t0, sum, -4
  .insn i 0x0b, 0, x0, x0, 0   // Halts.

pair:
  .irp operation, add, sub, xor, or, and, sll, srl, sra, slt, sltu
    compute \operation, x, y
  .endr
  .irp operation, mul, mulh, mulhsu, mulhu, div, divu, rem, remu
    compute \operation, x, y
  .endr
  .irp constant, -2048, -1, 0, 1, 2047
    .irp operation, addi, xori, ori, andi, slti, sltiu
      compute \operation, x, \constant
    .endr
  .endr
  .irp bits, 0, 1, 8, 13, 31
    .irp operation, slli, srli, srai
      compute \operation, y, \bits
    .endr
  .endr
  .irp upper, 0, 1, 0x80000, 0xfffff
    compute lui, \upper
    compute auipc, \upper
  .endr
  .irp branch, beq, bne, blt, bge, bltu, bgeu
    \branch x, y, 3f
    addi sum, sum, 1
3:
    mix x
  .endr

  sw x, -4(scratch)
  sw y, 0(scratch)
  .irp offset, -4, -2, 0, 2
    compute lh, \offset(scratch)
    compute lhu, \offset(scratch)
    sh sum, \offset(scratch)
  .endr
  .irp offset, -3, -2, -1, 0
    compute lb, \offset(scratch)
    compute lbu, \offset(scratch)
    sb x, \offset(scratch)
  .endr
  compute lw, -4(scratch)

  // These write no register.
  lw x0, 0(scratch)
  lb x0, 1(scratch)
  add x0, x, y
  j 4f
4:
  compute jal, 5f
5:
  lla t2, 6f + 8
  compute jalr, -7(t2)
6:
  ret
