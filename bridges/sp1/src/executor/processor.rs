//! The registers, and the loop that runs every instruction but system calls and traps.

use shardspark_bridge::guest::Fault;
use sp1_core_executor::{RiscvAirId::*, CLK_INC};

use super::{
    code::{Action, Code, Operation},
    ram::{Obstacle, Port, Ram},
    supervisor::Step,
};
use crate::checkpoint::Rows;

pub(super) const INSTRUCTION_CLOCKS: u64 = CLK_INC as u64;

/// The clocks that have the same high limb in SP1's chips.
pub(crate) const ERA: u64 = 1 << 24;

pub(crate) struct Processor {
    /// Any byte is an index, so no access needs a check.
    pub(super) values: [u64; 256],
    /// Of the next instruction.
    pub(super) index: usize,
    pub clock: u64,
    /// Of the instructions' chips, in the open shard. Those of StateBump are for carries in the pc.
    pub rows: Rows,
    /// A bit for each register that was accessed since these were last taken.
    pub accessed: u32,
    /// Those of them that a precompile accessed first.
    pub accessed_by_calls: u32,
}

/// A run pauses before the instruction at `index` if `register` holds `value`.
#[derive(Clone, Copy)]
pub(super) struct Watch {
    pub index: usize,
    pub register: u8,
    pub value: u64,
}

/// Why the loop came out.
enum Exit {
    /// It has nothing left to do.
    Done,
    /// The next instruction needs something of memory first.
    Blocked(Obstacle),
    /// The instruction before the next has a pc with other high limbs, or the code ends with it.
    Edge,
    /// The instruction at this index jumped out of the code.
    Astray(usize),
}

impl Processor {
    pub(super) fn new(index: usize) -> Self {
        let (values, rows) = ([0; 256], Rows::default());
        Self { values, index, clock: 1, rows, accessed: 0, accessed_by_calls: 0 }
    }

    pub fn registers(&self) -> &[u64; 32] {
        self.values.first_chunk().expect("there are more")
    }

    /// Runs up to `limit` instructions, which is at least 1, and returns how many. It also pauses
    /// before a system call or a trap. `PROVED` is false in an unconstrained block.
    pub(super) fn run<const PROVED: bool>(
        &mut self,
        code: &Code,
        ram: &mut Ram,
        limit: u64,
        watch: Watch,
    ) -> Step<u64> {
        let (start, end) = (self.clock, self.clock + limit * INSTRUCTION_CLOCKS);
        loop {
            match self.race::<PROVED>(code, ram, end, watch) {
                Exit::Blocked(obstacle) => {
                    ram.clear::<PROVED>(obstacle).map_err(|fault| fault.at(code.pc(self.index)))?;
                    continue;
                }
                Exit::Astray(from) => return Err(astray(code, from, self.index)),
                Exit::Edge if self.index == code.operations.len() => {
                    return Err(astray(code, self.index - 1, self.index));
                }
                Exit::Edge => {
                    self.rows[StateBump] += u64::from(PROVED && code.carries(self.index - 1))
                }
                Exit::Done => {}
            }
            return Ok((self.clock - start) / INSTRUCTION_CLOCKS);
        }
    }

    /// Calls nothing, so that its variables stay in the host's registers. It looks at its limits
    /// only after a jump, to find how far it may go straight on.
    #[inline(never)]
    fn race<const PROVED: bool>(
        &mut self,
        code: &Code,
        ram: &mut Ram,
        end: u64,
        watch: Watch,
    ) -> Exit {
        let (mut index, mut clock, mut accessed) = (self.index, self.clock, self.accessed);
        let mut port = Port::<PROVED>::open(ram);
        let exit = 'jumps: loop {
            let edge = code.operations.len().min(index + code.until_carry(index));
            let stop = edge.min(index + ((end - clock) / INSTRUCTION_CLOCKS) as usize);
            let stop = if watch.index > index { stop.min(watch.index) } else { stop };
            // The clock tells the index, so the straight way need not count both.
            let origin = index.wrapping_sub((clock / INSTRUCTION_CLOCKS) as usize);
            let index_at = |clock: u64| origin.wrapping_add((clock / INSTRUCTION_CLOCKS) as usize);
            let mut jump = None;
            for operation in code.operations.get(index..stop).unwrap_or_default() {
                let link = || code.pc(index_at(clock) + 1);
                match self.execute(code, operation, &mut port, clock, link) {
                    Ok(target) => jump = target,
                    Err(exit) => {
                        index = index_at(clock);
                        break 'jumps exit;
                    }
                }
                accessed |= operation.registers;
                clock += INSTRUCTION_CLOCKS;
                if jump.is_some() {
                    break;
                }
            }
            index = jump.unwrap_or(stop);
            match jump {
                None if stop == edge => break Exit::Edge,
                Some(_) if index >= code.operations.len() => {
                    break Exit::Astray(index_at(clock) - 1)
                }
                _ if clock == end => break Exit::Done,
                _ if index != watch.index => {}
                _ if self.values[usize::from(watch.register)] == watch.value => break Exit::Done,
                _ => {}
            }
        };
        port.close();
        (self.index, self.clock) = (index, clock);
        if PROVED {
            self.accessed = accessed;
        }
        exit
    }

    /// Returns the index that it jumps to, if any. After an error, nothing has changed.
    #[inline(always)]
    fn execute<const PROVED: bool>(
        &mut self,
        code: &Code,
        operation: &Operation,
        port: &mut Port<PROVED>,
        clock: u64,
        link: impl Fn() -> u64,
    ) -> Result<Option<usize>, Exit> {
        use Action::*;
        let (a, immediate) = (usize::from(operation.a), operation.immediate);
        let b = self.values[usize::from(operation.b)];
        let address = b.wrapping_add(immediate);
        macro_rules! done {
            ($chip:ident, $target:expr) => {{
                self.rows[$chip] += u64::from(PROVED);
                Ok($target)
            }};
        }
        macro_rules! compute {
            ($chip:ident, |$c:ident| $value:expr) => {{
                let $c = self.values[usize::from(operation.c)].wrapping_add(immediate);
                self.values[a] = ($value) as u64;
                done!($chip, None)
            }};
        }
        macro_rules! load {
            ($chip:ident, $type:ty) => {{
                let rest = port.load(address, size_of::<$type>() as u64, clock + 1);
                self.values[a] = rest.map_err(Exit::Blocked)? as $type as u64;
                done!($chip, None)
            }};
        }
        macro_rules! store {
            ($chip:ident, $bytes:literal) => {{
                port.store(address, $bytes, clock + 1, self.values[a]).map_err(Exit::Blocked)?;
                done!($chip, None)
            }};
        }
        macro_rules! branch {
            ($comparison:tt, $type:ty) => {{
                let is_taken = (self.values[a] as $type) $comparison (b as $type);
                done!(Branch, is_taken.then_some(immediate as usize))
            }};
        }
        // These have no other chip for x0.
        macro_rules! write {
            ($chip:ident, $value:expr, $target:expr) => {{
                self.values[a] = $value;
                self.values[0] = 0;
                done!($chip, $target)
            }};
        }
        match operation.action {
            ADD => compute!(Add, |c| b.wrapping_add(c)),
            ADDI => compute!(Addi, |c| b.wrapping_add(c)),
            ADDW => compute!(Addw, |c| b.wrapping_add(c) as i32),
            SUB => compute!(Sub, |c| b.wrapping_sub(c)),
            SUBW => compute!(Subw, |c| b.wrapping_sub(c) as i32),
            AND => compute!(Bitwise, |c| b & c),
            OR => compute!(Bitwise, |c| b | c),
            XOR => compute!(Bitwise, |c| b ^ c),
            SLT => compute!(Lt, |c| (b as i64) < c as i64),
            SLTU => compute!(Lt, |c| b < c),
            SLL => compute!(ShiftLeft, |c| b.wrapping_shl(c as u32)),
            SLLW => compute!(ShiftLeft, |c| (b as i32).wrapping_shl(c as u32)),
            SRA => compute!(ShiftRight, |c| (b as i64).wrapping_shr(c as u32)),
            SRAW => compute!(ShiftRight, |c| (b as i32).wrapping_shr(c as u32)),
            SRL => compute!(ShiftRight, |c| b.wrapping_shr(c as u32)),
            SRLW => compute!(ShiftRight, |c| (b as u32).wrapping_shr(c as u32) as i32),
            MUL => compute!(Mul, |c| b.wrapping_mul(c)),
            MULW => compute!(Mul, |c| b.wrapping_mul(c) as i32),
            MULH => compute!(Mul, |c| (i128::from(b as i64) * i128::from(c as i64)) >> 64),
            MULHSU => compute!(Mul, |c| (i128::from(b as i64) * i128::from(c)) >> 64),
            MULHU => compute!(Mul, |c| (u128::from(b) * u128::from(c)) >> 64),
            DIV => compute!(DivRem, |c| divide(b as i64, c as i64).0),
            REM => compute!(DivRem, |c| divide(b as i64, c as i64).1),
            DIVW => compute!(DivRem, |c| divide(b as i32, c as i32).0 as i32),
            REMW => compute!(DivRem, |c| divide(b as i32, c as i32).1 as i32),
            DIVUW => compute!(DivRem, |c| divide(b as u32, c as u32).0 as i32),
            REMUW => compute!(DivRem, |c| divide(b as u32, c as u32).1 as i32),
            DIVU => compute!(DivRem, |c| b.checked_div(c).unwrap_or(!0)),
            REMU => compute!(DivRem, |c| b.checked_rem(c).unwrap_or(b)),
            Discard => done!(AluX0, None),
            LB => load!(LoadByte, i8),
            LBU => load!(LoadByte, u8),
            LH => load!(LoadHalf, i16),
            LHU => load!(LoadHalf, u16),
            LW => load!(LoadWord, i32),
            LWU => load!(LoadWord, u32),
            LD => load!(LoadDouble, i64),
            DiscardLoad => {
                port.load(address, operation.c.into(), clock + 1).map_err(Exit::Blocked)?;
                done!(LoadX0, None)
            }
            SB => store!(StoreByte, 1),
            SH => store!(StoreHalf, 2),
            SW => store!(StoreWord, 4),
            SD => store!(StoreDouble, 8),
            BEQ => branch!(==, i64),
            BNE => branch!(!=, i64),
            BLT => branch!(<, i64),
            BGE => branch!(>=, i64),
            BLTU => branch!(<, usize),
            BGEU => branch!(>=, usize),
            JAL => write!(Jal, link(), Some(immediate as usize)),
            JALR => write!(Jalr, link(), Some(code.index(address & !1))),
            AUIPC | LUI => write!(UType, immediate, None),
            ECALL | EBREAK | UNIMP => Err(Exit::Done),
        }
    }
}

/// The quotient and the remainder, as RISC-V defines them for every divisor.
#[inline(always)]
fn divide<T: Into<i64>>(dividend: T, divisor: T) -> (i64, i64) {
    let (dividend, divisor) = (dividend.into(), divisor.into());
    match divisor {
        0 => (-1, dividend),
        _ => (dividend.wrapping_div(divisor), dividend.wrapping_rem(divisor)),
    }
}

#[cold]
pub(super) fn astray(code: &Code, from: usize, to: usize) -> Fault {
    match to == from + 1 {
        true => Fault::new("it ran past the end of its code"),
        false => {
            Fault::new(format!("it jumped to {:#x}, where it has no instruction", code.pc(to)))
        }
    }
    .at(code.pc(from))
}
