  /* The Rust guest includes this file too, with no preprocessor. */
  .equ HALT, 0x00
  .equ COMMIT, 0x10
  .equ COMMIT_DEFERRED_PROOFS, 0x1a

  .text
  .globl _start
_start:
  lla sp, stack_top
  call main
  mv s0, a0
  call output_digest

  /* A memory access may end a shard, and the commits must share one with the halt. So the whole
     digest is in registers before the first of them. */
  .irp word, 0, 1, 2, 3, 4, 5, 6, 7
  lwu x2\word, 4 * \word(a0)
  .endr

  .ifdef VERIFIES_PROOFS
  lla a0, deferred_digest
  .irp register, 12, 13, 14, 15, 16, 17, 18, 19
  lwu x\register, 4 * \register - 48(a0)
  .endr
  .endif

  .irp word, 0, 1, 2, 3, 4, 5, 6, 7
  li t0, COMMIT
  li a0, \word
  mv a1, x2\word
  ecall
  .endr

  .ifdef VERIFIES_PROOFS
  .irp register, 12, 13, 14, 15, 16, 17, 18, 19
  li t0, COMMIT_DEFERRED_PROOFS
  li a0, \register - 12
  mv a1, x\register
  ecall
  .endr
  .else
  li a1, 0
  .irp word, 0, 1, 2, 3, 4, 5, 6, 7
  li t0, COMMIT_DEFERRED_PROOFS
  li a0, \word
  ecall
  .endr
  .endif

  li t0, HALT
  mv a0, s0
  ecall
