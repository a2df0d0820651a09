OUT ?= target
CROSS ?= riscv64-unknown-elf-

# SP1 runs RV64IM only and traps on misaligned accesses. Without relaxation, gp is never used.
FLAGS := -march=rv64im -mabi=lp64 -mcmodel=medany -mstrict-align -mno-relax \
	-std=c11 -O2 -Wall -Wextra -Werror -ffreestanding -nostdlib -static -I. -T guest.ld
# With SYMBOLS=yes, the message of a fault names its function.
FLAGS += $(if $(SYMBOLS),,-s)
RUNTIME := start.S runtime.c sha256.c
SHARED := $(RUNTIME) runtime.h sha256.h system_call.h guest.ld Makefile
GUESTS := $(OUT)/fibonacci.elf $(OUT)/keccak.elf $(OUT)/keccak-cleared.elf $(OUT)/aggregate.elf

.PHONY: all clean
all: $(GUESTS)

$(OUT)/%.elf: %.c $(SHARED)
	mkdir -p $(OUT)
	$(CROSS)gcc $(FLAGS) -o $@ $(RUNTIME) $<

$(OUT)/keccak-cleared.elf: keccak.c $(SHARED)
	mkdir -p $(OUT)
	$(CROSS)gcc $(FLAGS) -DCLEAR_STATE -o $@ $(RUNTIME) $<

$(OUT)/aggregate.elf: aggregate.c proofs.c proofs.h $(SHARED)
	mkdir -p $(OUT)
	$(CROSS)gcc $(FLAGS) -Wa,--defsym,VERIFIES_PROOFS=1 -o $@ $(RUNTIME) proofs.c $<

clean:
	rm -f $(GUESTS)
