CROSS ?= riscv64-unknown-elf-

# OpenVM has no misaligned accesses. Without relaxation, gp is never used.
FLAGS := -march=rv32im -mabi=ilp32 -mstrict-align -mno-relax \
	-std=c11 -O2 -Wall -Wextra -Werror -ffreestanding -nostdlib -static -s -T guest.ld

all: keccak.elf tour.elf instructions.elf

keccak.elf: keccak.c openvm.h
tour.elf: tour.c openvm.h
instructions.elf: instructions.S

%.elf: guest.ld Makefile
	$(CROSS)gcc $(FLAGS) -o $@ $(filter %.c %.S,$^)
	chmod -x $@
