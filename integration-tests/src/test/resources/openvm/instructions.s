# Runs each instruction of RV32IM on pairs of awkward and of random values, over a memory that grows,
# with calls of Keccak between them. Some write to x0, and so write nothing.
.macro each_register operations:vararg
  .irp operation, \operations
    \operation t0, a0, a1; add s4, s4, t0
  .endr
.endm
.macro each_immediate value, operations:vararg
  .irp operation, \operations
    \operation t0, a0, \value; xor s4, s4, t0
  .endr
.endm
.macro transfer store, loads, offset
  \store a0, \offset(s5)
  .irp load, \loads
    \load t0, \offset(s5); add s4, s4, t0
  .endr
.endm

.data
awkward: .word 0, 1, -1, 0x7fffffff, 0x80000000, 0x80, 0xff00, 0x8000, 31, 0x01000000, 0x00ff0000, 8
.equ AWKWARD, 12
state: .zero 200

.text
.globl _start
_start:
  li s4, 0x9e3779b9
  li s5, 0x400000
  la s6, awkward
  addi s7, s6, 4 * AWKWARD
  mv s0, s6
1:
  mv s1, s6
2:
  lw a0, 0(s0); lw a1, 0(s1); call exercise
  slli a0, s4, 13; xor a0, a0, s4; srli a1, a0, 7; mul a1, a1, s4; call exercise
  addi s1, s1, 4; bne s1, s7, 2b

  la a0, state; li a2, 4 * AWKWARD
  .insn r 0x0b, 4, 1, a0, s6, a2   # XORIN
  .insn r 0x0b, 4, 0, a0, x0, x0   # KECCAKF
  li t0, 3
  .insn i 0x0b, 3, t0, x0, 2       # draws three words
  .insn i 0x0b, 1, s5, x0, 0       # and reads one
  addi s0, s0, 4; bne s0, s7, 1b

  .insn i 0x0b, 2, x0, s4, 0       # reveals
  .insn i 0x0b, 0, x0, x0, 0       # halts

exercise:
  each_register add, sub, xor, or, and, slt, sltu, sll, srl, sra
  each_register mul, mulh, mulhsu, mulhu, div, divu, rem, remu
  .irp value, 0, 1, -1, 2047, -2048
    each_immediate \value, addi, xori, ori, andi, slti, sltiu
  .endr
  .irp value, 0, 7, 8, 21, 31
    each_immediate \value, slli, srli, srai
  .endr
  .irp branch, beq, bne, blt, bltu, bge, bgeu
    \branch a0, a1, 3f; addi s4, s4, 1; 3:
  .endr
  sw a1, -4(s5); sw a1, 4(s5)
  transfer sw, lw, 0
  .irp offset, -4, 6
    transfer sh, "lh, lhu", \offset
  .endr
  .irp offset, -3, -2, 4, 7
    transfer sb, "lb, lbu", \offset
  .endr
  lw x0, 0(s5); lb x0, 1(s5)
  lui t0, 0xfedcb; auipc t1, 0xfffff; auipc t2, 1
  j 5f
4:
  la t1, 6f + 5; jalr t2, -4(t1)
5:
  jal t0, 4b
6:
  addi s5, s5, 172
  ret
