OUT ?= target
CROSS ?= riscv64-unknown-elf-

# SP1 runs RV64IM only and traps on misaligned accesses. Without relaxation, gp is never used.
FLAGS := -march=rv64im -mabi=lp64 -mcmodel=medany -mstrict-align -mno-relax \
	-std=c11 -O2 -Wall -Wextra -Werror -ffreestanding -nostdlib -static -s -T guest.ld
RUNTIME := start.S runtime.c sha256.c
GUESTS := $(OUT)/fibonacci.elf $(OUT)/keccak.elf

.PHONY: all clean
all: $(GUESTS)

$(OUT)/%.elf: %.c $(RUNTIME) runtime.h sha256.h guest.ld Makefile
	mkdir -p $(OUT)
	$(CROSS)gcc $(FLAGS) -o $@ $(RUNTIME) $<

clean:
	rm -f $(GUESTS)
