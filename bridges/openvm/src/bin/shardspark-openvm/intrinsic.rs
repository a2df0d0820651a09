//! What an instruction of an extension needs in order to be proved. Its operands lie in memory, and
//! its registers point to them.

use num_bigint::BigUint;
use openvm_circuit::arch::VmState;
use openvm_sdk_config::SdkVmConfig;
use shardspark_bridge::guest::Fault;
use shardspark_openvm::F;

use crate::{
    foreign::table_of,
    moduli::{self, number_bytes},
    rule::{check_memory, memory, Checked, Register},
};

const WORD_BYTES: u32 = 4;
const KECCAK_STATE_BYTES: u32 = 200;
const KECCAK_RATE_BYTES: u32 = 136;
const BIGINT_BYTES: u32 = 32;

/// A hint takes one cycle however long it runs. An Ethereum block has gas for about 2,000 pairs.
const MAX_PAIRS: u32 = 1 << 14;

/// A setup's second operand is at the address in `x0`, whatever the word says.
const ZERO: Register = Register::numbered(0);

pub struct Intrinsic {
    /// Its extension's in `openvm.toml`.
    table: &'static str,
    /// The registers that point to its operands and its result, with the bytes of each.
    pointers: Vec<(Register, u32)>,
    demand: Demand,
    /// Whether it can change memory or the hints.
    writes: bool,
}

enum Demand {
    None,
    /// OpenVM panics without this inverse, and here is what that means.
    Inverse(&'static str),
    /// The word has operands that the chip leaves at zero.
    NoSpareOperands,
    Absorbs {
        state: Register,
        input: Register,
        length: Register,
    },
    /// Both numbers are below the modulus.
    Compares(Modulus),
    SetsUp(Modulus, Setup),
    Root {
        number: Register,
        bytes: u32,
    },
    /// Each register points to the address and the length of a list of points.
    Pairs {
        g1: Register,
        g2: Register,
        bytes: u32,
    },
}

struct Modulus {
    /// In its table, from 1.
    number: usize,
    /// Little-endian, as long as a number.
    bytes: Vec<u8>,
}

/// What a setup needs besides the modulus, with which its first operand starts.
enum Setup {
    Plain,
    Comparison,
    Fp2Product,
    Addition,
    /// The curve's coefficient a.
    Doubling(Vec<u8>),
}

const NO_INVERSE: Demand =
    Demand::Inverse("it divided by zero, or by a number that has no inverse");

impl Intrinsic {
    /// For a word that OpenVM has transpiled in this configuration.
    pub fn of(word: u32, config: &SdkVmConfig) -> Option<Self> {
        let [rd, rs1, rs2] = [7, 15, 20].map(|at| Register::numbered((word >> at) as u8 % 32));
        let (table, funct3, funct7) = (table_of(word)?, (word >> 12) & 7, word >> 25);
        // The lower three bits of funct7 name the operation, and the upper four the modulus.
        let (operation, index, variant) = (funct7 % 8, funct7 as usize / 8, (word >> 20) % 32);
        let modulus = |list: Vec<&BigUint>| list.get(index).map(|value| Modulus::new(index, value));
        let all = |bytes| vec![(rs1, bytes), (rs2, bytes), (rd, bytes)];
        let of_setup = |bytes| vec![(rs1, bytes), (ZERO, bytes), (rd, bytes)];
        let mut writes = true;
        let (pointers, demand) = match (table, operation) {
            ("keccak", 0) if (rs1, rs2) != (ZERO, ZERO) => (Vec::new(), Demand::NoSpareOperands),
            ("keccak", 0) => (vec![(rd, KECCAK_STATE_BYTES)], Demand::None),
            ("keccak", _) => (Vec::new(), Demand::Absorbs { state: rd, input: rs1, length: rs2 }),
            ("sha2", 2) => (vec![(rs1, 32), (rs2, 64), (rd, 32)], Demand::None),
            ("sha2", _) => (vec![(rs1, 64), (rs2, 128), (rd, 64)], Demand::None),
            ("bigint", _) if funct3 == 5 => (all(BIGINT_BYTES), Demand::None),
            ("bigint", _) => {
                writes = false;
                (all(BIGINT_BYTES)[..2].to_vec(), Demand::None)
            }
            ("modular", _) => {
                // For a hint with no such modulus, OpenVM has an error of its own.
                let modulus = modulus(moduli::of_integers(config));
                let bytes = modulus.as_ref().map_or(0, Modulus::length);
                match (operation, variant, modulus) {
                    (3, ..) => (all(bytes), NO_INVERSE),
                    (4, ..) if rd == ZERO => return None,
                    (4, _, Some(modulus)) => {
                        writes = false;
                        (all(bytes)[..2].to_vec(), Demand::Compares(modulus))
                    }
                    (5, 2, Some(modulus)) => {
                        (of_setup(bytes)[..2].to_vec(), Demand::SetsUp(modulus, Setup::Comparison))
                    }
                    (5, _, Some(it)) => (of_setup(bytes), Demand::SetsUp(it, Setup::Plain)),
                    (6, ..) => (Vec::new(), Demand::None),
                    (7, ..) => (Vec::new(), Demand::Root { number: rs1, bytes }),
                    _ => (all(bytes), Demand::None),
                }
            }
            ("fp2", _) => {
                let modulus = modulus(moduli::of_fp2(config))?;
                let bytes = 2 * modulus.length();
                match (operation, variant) {
                    (3, _) => (all(bytes), NO_INVERSE),
                    (4, 0) => (of_setup(bytes), Demand::SetsUp(modulus, Setup::Plain)),
                    (4, _) => (of_setup(bytes), Demand::SetsUp(modulus, Setup::Fp2Product)),
                    _ => (all(bytes), Demand::None),
                }
            }
            ("ecc", _) => {
                let modulus = modulus(moduli::of_curves(config))?;
                let (bytes, curve) =
                    (2 * modulus.length(), &config.ecc.as_ref()?.supported_curves[index]);
                let a = padded(&curve.a, modulus.length());
                let one = vec![(rs1, bytes), (rd, bytes)];
                match (operation, variant) {
                    (0, _) => {
                        (all(bytes), Demand::Inverse("it added two points that have the same x"))
                    }
                    (1, _) => (one, Demand::Inverse("it doubled a point whose y is zero")),
                    (_, 0) => (one, Demand::SetsUp(modulus, Setup::Doubling(a))),
                    _ => (all(bytes), Demand::SetsUp(modulus, Setup::Addition)),
                }
            }
            // The upper three bits of funct7 name the curve: BN254, or BLS12-381.
            ("pairing", _) => (
                Vec::new(),
                Demand::Pairs { g1: rs1, g2: rs2, bytes: if funct7 < 16 { 32 } else { 48 } },
            ),
            _ => return None,
        };
        Some(Self { table, pointers, demand, writes })
    }

    pub fn writes(&self) -> bool {
        self.writes
    }

    /// Judges the state before the instruction runs.
    pub fn check(&self, state: &VmState<F>) -> Checked {
        for &(register, bytes) in &self.pointers {
            self.check_operand(register.read(state), bytes, WORD_BYTES)?;
        }
        let operand = |index: usize| {
            let (register, bytes) = self.pointers[index];
            &memory(state)[register.read(state) as usize..][..bytes as usize]
        };
        match &self.demand {
            Demand::None | Demand::Inverse(_) => Ok(()),
            Demand::NoSpareOperands => {
                Err(Fault::new("its Keccak permutation names an rs1 or an rs2")
                    .remedy("OpenVM proves it only with x0 for both."))
            }
            Demand::Absorbs { state: sponge, input, length } => {
                self.check_absorption([sponge.read(state), input.read(state)], length.read(state))
            }
            Demand::Compares(modulus)
                if modulus.exceeds(operand(0)) && modulus.exceeds(operand(1)) =>
            {
                Ok(())
            }
            Demand::Compares(Modulus { number, .. }) => {
                Err(Fault::new(format!("it compared a number that is not below modulus {number}"))
                    .remedy("OpenVM compares only reduced numbers. Reduce it first."))
            }
            Demand::SetsUp(modulus, setup) => {
                self.check_setup(modulus, setup, operand(0), operand(1))
            }
            Demand::Root { number, bytes } => self.check_operand(number.read(state), *bytes, 1),
            Demand::Pairs { g1, g2, bytes } => {
                self.check_points(g1.read(state), 2 * bytes, state)?;
                self.check_points(g2.read(state), 4 * bytes, state)
            }
        }
    }

    /// What it means that OpenVM has panicked or failed on operands that passed the check.
    pub fn fault(&self, cause: &str) -> Fault {
        match self.demand {
            Demand::Inverse(cause) => Fault::new(cause),
            Demand::SetsUp(_, Setup::Addition) => {
                Fault::new("it set up a curve's addition with a second point whose x is zero")
            }
            Demand::Pairs { .. } => {
                Fault::new(format!("OpenVM has no hint for its pairing ({cause})"))
                    .remedy("Give as many points of G1 as of G2, all reduced and on their curves.")
            }
            _ => Fault::new(format!(
                "its instruction of the extension {} failed ({cause})",
                self.table
            ))
            .remedy("Check the program, its input and its openvm.toml."),
        }
    }

    fn check_operand(&self, address: u32, bytes: u32, alignment: u32) -> Checked {
        check_memory(format_args!("gave the extension {}", self.table), address, bytes, alignment)
    }

    fn check_absorption(&self, addresses: [u32; 2], bytes: u32) -> Checked {
        if bytes > KECCAK_RATE_BYTES || !bytes.is_multiple_of(WORD_BYTES) {
            return Err(Fault::new(format!(
                "it absorbed {bytes} bytes into a Keccak state at once"
            ))
            .remedy(format!("Absorb a multiple of {WORD_BYTES}, up to {KECCAK_RATE_BYTES}.")));
        }
        // The chip bounds its pointers even if it reads nothing.
        let (bytes, alignment) = if bytes == 0 { (1, 1) } else { (bytes, WORD_BYTES) };
        addresses.into_iter().try_for_each(|at| self.check_operand(at, bytes, alignment))
    }

    fn check_setup(
        &self,
        modulus: &Modulus,
        setup: &Setup,
        first: &[u8],
        second: &[u8],
    ) -> Checked {
        let (table, number) = (self.table, modulus.number);
        let (stated, rest) = first.split_at(modulus.bytes.len());
        let differs = |what: &str, own: &[u8], listed: &[u8]| {
            let [own, listed] = [own, listed].map(BigUint::from_bytes_le);
            Fault::new(format!(
                "it takes {what} {number} of the table {table} for {own}, and the table has {listed}"
            ))
            .remedy("Name the openvm.toml that the program was built with. The order matters.")
        };
        let value = BigUint::from_bytes_le;
        match setup {
            _ if stated != modulus.bytes => Err(differs("modulus", stated, &modulus.bytes)),
            Setup::Doubling(a) if rest != a => Err(differs("the coefficient a of curve", rest, a)),
            Setup::Comparison if !modulus.exceeds(second) => Err(Fault::new(format!(
                "it set up comparisons while the number at address 0 is not below modulus {number}"
            ))
            .remedy("OpenVM reads that number. Leave the first 48 bytes of memory at zero.")),
            Setup::Fp2Product if value(rest) % value(stated) != BigUint::ZERO => {
                Err(Fault::new("it set up products in Fp2 with an element that is not zero")
                    .remedy("Give the modulus as both of its coordinates."))
            }
            _ => Ok(()),
        }
    }

    fn check_points(&self, list: u32, point_bytes: u32, state: &VmState<F>) -> Checked {
        self.check_operand(list, 2 * WORD_BYTES, 1)?;
        let words = memory(state)[list as usize..].as_chunks().0;
        let (address, count) = (u32::from_le_bytes(words[0]), u32::from_le_bytes(words[1]));
        match count {
            0 => Ok(()),
            1..=MAX_PAIRS => self.check_operand(address, count * point_bytes, 1),
            _ => Err(Fault::new(format!("it asked for a pairing of {count} pairs of points"))
                .remedy(format!("Pair up to {MAX_PAIRS} at once."))),
        }
    }
}

impl Modulus {
    fn new(index: usize, value: &BigUint) -> Self {
        let length = number_bytes(value).expect("the configuration was checked");
        Self { number: index + 1, bytes: padded(value, length) }
    }

    fn length(&self) -> u32 {
        self.bytes.len() as u32
    }

    fn exceeds(&self, number: &[u8]) -> bool {
        self.bytes.iter().rev().gt(number.iter().rev())
    }
}

fn padded(value: &BigUint, length: u32) -> Vec<u8> {
    let mut bytes = value.to_bytes_le();
    bytes.resize(length as usize, 0);
    bytes
}
