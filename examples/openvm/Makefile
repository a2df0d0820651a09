CROSS ?= riscv64-unknown-elf-

# OpenVM has no misaligned accesses. Without relaxation, gp is never used.
FLAGS := -march=rv32im -mabi=ilp32 -mstrict-align -mno-relax \
	-std=c11 -O2 -Wall -Wextra -Werror -ffreestanding -nostdlib -static -s -T guest.ld

guest.elf: guest.c guest.ld Makefile
	$(CROSS)gcc $(FLAGS) -o $@ $<
	chmod -x $@
