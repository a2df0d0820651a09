//! What an instruction needs in order to be proved. OpenVM's interpreter checks only some of it:
//! the rest is a panic when the trace is built, or a trace that has no proof.

use std::fmt::Display;

use openvm_circuit::{
    arch::{
        instructions::{
            instruction::Instruction,
            riscv::{RV32_MEMORY_AS, RV32_REGISTER_AS},
            LocalOpcode, SystemOpcode,
        },
        VmState, DEFAULT_MAX_NUM_PUBLIC_VALUES,
    },
    system::memory::online::LinearMemory,
};
use openvm_rv32im_transpiler::{
    Rv32HintStoreOpcode, Rv32LoadStoreOpcode, Rv32Phantom, MAX_HINT_BUFFER_WORDS,
};
use openvm_sdk_config::SdkVmConfig;
use openvm_stark_backend::p3_field::PrimeField32;
use openvm_transpiler::openvm_platform::memory::MEM_SIZE;
use shardspark_bridge::guest::Fault;
use shardspark_openvm::F;

use crate::intrinsic::Intrinsic;

pub type Checked<T = ()> = Result<T, Fault>;

const UNIMP: u32 = 0xc000_1073;
const ECALL: u32 = 0x0000_0073;
const EBREAK: u32 = 0x0010_0073;
const SYSTEM: u32 = 0x73;

pub enum Rule {
    None,
    Load(Access),
    Store(Access),
    Reveal(Access),
    NextInput,
    /// With no count, it reads one word.
    ReadInput {
        address: Register,
        words: Option<Register>,
    },
    Random {
        words: Register,
    },
    Print(Text),
    Intrinsic(Box<Intrinsic>),
    Halt,
    /// OpenVM turns most traps into exit code 2, so RISC-V's word tells more.
    Abort {
        word: u32,
    },
}

/// The offset of a register's four bytes.
#[derive(Clone, Copy, PartialEq)]
pub struct Register(u8);

#[derive(Clone, Copy)]
pub struct Access {
    base: Register,
    offset: i16,
    bytes: u8,
}

#[derive(Clone, Copy)]
pub struct Text {
    address: Register,
    length: Register,
}

impl Rule {
    pub fn of(instruction: &Instruction<F>, word: u32, config: &SdkVmConfig) -> Self {
        use Rv32LoadStoreOpcode::*;
        if let Some(intrinsic) = Intrinsic::of(word, config) {
            return Self::Intrinsic(Box::new(intrinsic));
        }
        let [a, b, c, e] = [instruction.a, instruction.b, instruction.c, instruction.e]
            .map(|x| x.as_canonical_u32());
        let (first, second) = (Register(a as u8), Register(b as u8));
        let access = |bytes| Access { base: second, offset: c as i16, bytes };
        let opcode = instruction.opcode;
        let is = |local: Rv32LoadStoreOpcode| opcode == local.global_opcode();
        let is_phantom =
            |kind: Rv32Phantom| opcode == SystemOpcode::PHANTOM.global_opcode() && c == kind as u32;
        match opcode {
            // OpenVM takes this trap for a write to a counter, and runs on into whatever follows.
            _ if word == UNIMP => Self::Abort { word },
            _ if is(LOADB) || is(LOADBU) => Self::Load(access(1)),
            _ if is(LOADH) || is(LOADHU) => Self::Load(access(2)),
            _ if is(LOADW) => Self::Load(access(4)),
            _ if is(STOREB) => Self::Store(access(1)),
            _ if is(STOREH) => Self::Store(access(2)),
            _ if is(STOREW) && e == RV32_MEMORY_AS => Self::Store(access(4)),
            _ if is(STOREW) => Self::Reveal(access(4)),
            _ if is_phantom(Rv32Phantom::HintInput) => Self::NextInput,
            _ if is_phantom(Rv32Phantom::HintRandom) => Self::Random { words: first },
            _ if is_phantom(Rv32Phantom::PrintStr) => {
                Self::Print(Text { address: first, length: second })
            }
            _ if opcode == Rv32HintStoreOpcode::HINT_STOREW.global_opcode() => {
                Self::ReadInput { address: second, words: None }
            }
            _ if opcode == Rv32HintStoreOpcode::HINT_BUFFER.global_opcode() => {
                Self::ReadInput { address: second, words: Some(first) }
            }
            _ if opcode != SystemOpcode::TERMINATE.global_opcode() => Self::None,
            _ if c == 0 => Self::Halt,
            _ => Self::Abort { word },
        }
    }

    pub fn changes_more_than_registers(&self) -> bool {
        match self {
            Self::Store(_) | Self::NextInput | Self::ReadInput { .. } | Self::Random { .. } => true,
            Self::Intrinsic(intrinsic) => intrinsic.writes(),
            _ => false,
        }
    }

    /// Judges the state before the instruction runs. [`Text::read`] judges what is printed.
    pub fn check(&self, state: &VmState<F>) -> Checked {
        match *self {
            Self::None | Self::Halt | Self::Print(_) => Ok(()),
            Self::Load(access) => access.check("loaded", state),
            Self::Store(access) => access.check("stored", state),
            Self::Reveal(access) => check_reveal(access.address(state)),
            Self::NextInput if state.streams.input_stream.is_empty() => {
                Err(Fault::new("it asked for an input, and none is left")
                    .remedy("Give one --stdin for each input that it reads."))
            }
            Self::NextInput => Ok(()),
            Self::ReadInput { address, words } => {
                check_read(address.read(state), words.map_or(1, |words| words.read(state)), state)
            }
            Self::Random { words } => check_random(words.read(state)),
            Self::Intrinsic(ref intrinsic) => intrinsic.check(state),
            Self::Abort { word } => Err(abort(word)),
        }
    }
}

#[inline(always)]
pub fn registers(state: &VmState<F>) -> &[u8] {
    state.memory.memory.mem[RV32_REGISTER_AS as usize].as_slice()
}

pub fn memory(state: &VmState<F>) -> &[u8] {
    state.memory.memory.mem[RV32_MEMORY_AS as usize].as_slice()
}

impl Register {
    pub const fn numbered(number: u8) -> Self {
        Self(4 * number)
    }

    #[inline(always)]
    pub fn read(self, state: &VmState<F>) -> u32 {
        let bytes = registers(state)[self.0.into()..].first_chunk();
        u32::from_le_bytes(*bytes.expect("the transpiler names only the 32 registers"))
    }
}

impl Access {
    #[inline(always)]
    fn address(self, state: &VmState<F>) -> u32 {
        self.base.read(state).wrapping_add_signed(self.offset.into())
    }

    /// As [`Rule::check`], in one test. An aligned access that starts in the memory also ends there.
    #[inline(always)]
    pub fn is_allowed(self, state: &VmState<F>) -> bool {
        self.address(state) & (!(MEM_SIZE as u32 - 1) | (u32::from(self.bytes) - 1)) == 0
    }

    fn check(self, verb: &str, state: &VmState<F>) -> Checked {
        check_memory(verb, self.address(state), self.bytes.into(), self.bytes.into())
    }
}

impl Text {
    pub fn read(self, state: &VmState<F>) -> Checked<&str> {
        let (address, length) = (self.address.read(state), self.length.read(state));
        if length == 0 {
            return Ok("");
        }
        check_memory("printed", address, length, 1)?;
        str::from_utf8(&memory(state)[address as usize..][..length as usize]).map_err(|error| {
            let address = address as usize + error.valid_up_to();
            Fault::new(format!("it printed bytes that are not UTF-8, from address {address:#x}"))
                .remedy("OpenVM prints only whole characters. Print other bytes in hexadecimal.")
        })
    }
}

/// `alignment` is a power of two.
pub fn check_memory(verb: impl Display, address: u32, bytes: u32, alignment: u32) -> Checked {
    let inside = u64::from(address) + u64::from(bytes) <= MEM_SIZE as u64;
    if inside && address & (alignment - 1) == 0 {
        return Ok(());
    }
    Err(bad_access(verb, address, bytes, inside.then_some(alignment)))
}

#[cold]
fn bad_access(
    verb: impl Display,
    address: u32,
    bytes: u32,
    missed_alignment: Option<u32>,
) -> Fault {
    let plural = if bytes == 1 { "" } else { "s" };
    let access = format!("it {verb} {bytes} byte{plural} at address {address:#x}");
    match missed_alignment {
        Some(alignment) => Fault::new(format!("{access}, which is not a multiple of {alignment}"))
            .remedy("OpenVM has no misaligned accesses. Align the data, or copy it byte by byte."),
        None => Fault::new(format!("{access}, beyond OpenVM's {} MiB of memory", MEM_SIZE >> 20))
            .remedy("Look for a bad pointer or length, or a stack or heap that grew too large."),
    }
}

fn check_reveal(offset: u32) -> Checked {
    if offset.is_multiple_of(4) && (offset as usize) < DEFAULT_MAX_NUM_PUBLIC_VALUES {
        return Ok(());
    }
    Err(Fault::new(format!("it revealed a word at byte {offset} of its output")).remedy(format!(
        "The output has {DEFAULT_MAX_NUM_PUBLIC_VALUES} bytes, and a word starts at a multiple of \
         4. Reveal the hash of a longer output."
    )))
}

fn check_read(address: u32, words: u32, state: &VmState<F>) -> Checked {
    if !(1..=MAX_HINT_BUFFER_WORDS).contains(&(words as usize)) {
        return Err(Fault::new(format!("it read {words} words of input at once"))
            .remedy(format!("Read from 1 to {MAX_HINT_BUFFER_WORDS} words at a time.")));
    }
    let (bytes, left) = (4 * words, state.streams.hint_stream.len());
    if left < bytes as usize {
        return Err(Fault::new(format!("it read {bytes} bytes of an input that has {left} left")));
    }
    check_memory("stored an input's", address, bytes, 4)
}

/// OpenVM draws them all at once, and holds 16 bytes for each word.
fn check_random(words: u32) -> Checked {
    if words as usize <= MEM_SIZE / 4 {
        return Ok(());
    }
    let limit = MEM_SIZE >> 20;
    Err(Fault::new(format!(
        "it asked for {words} random words, more than its {limit} MiB of memory"
    )))
}

fn abort(word: u32) -> Fault {
    match (word, word >> 20) {
        (UNIMP, _) => {
            Fault::new("it reached `unimp`, a trap, as a Rust program does when it aborts")
        }
        (EBREAK, _) => Fault::new("it reached `ebreak`, a trap"),
        (ECALL, _) => Fault::new("it made a system call, and OpenVM has none")
            .remedy("If it was built for SP1 5, RISC Zero or Linux, port it to OpenVM's library."),
        _ if word & 0x7f == SYSTEM => Fault::new(format!(
            "it reached the system instruction {word:#010x}, which OpenVM lacks"
        )),
        (_, 1) => Fault::new("it ended with exit code 1, as a Rust program does when it panics"),
        (_, code) => Fault::new(format!("it ended with exit code {code}")),
    }
}
