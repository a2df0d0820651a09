//! A recursion program as the words that the job's `Interpreter` runs, which describes them.
//!
//! SP1 gives every value four words of memory. Here it gets them only if it is ever used as an
//! element of the extension, and otherwise one. Each instruction is told its row.

use slop_algebra::PrimeField32;
use sp1_recursion_executor::{
    Address, AnalyzedInstruction, BaseAluOpcode, ExtAluOpcode, Instruction, MemAccessKind,
    RawProgram, SeqBlock,
};

use super::programs::Program;
use crate::sp1::F;

type Body = RawProgram<AnalyzedInstruction<F>>;

#[derive(Clone, Copy)]
enum Op {
    Add,
    Subtract,
    Multiply,
    Divide,
    AddExt,
    SubtractExt,
    MultiplyExt,
    DivideExt,
    Constant,
    ConstantExt,
    Select,
    Permute,
    Input,
    Copy,
    Bit,
    AddPoints,
    PrefixSum,
    MixFull,
    MixPartial,
    CubeAll,
    CubeFirst,
    Split,
    Join,
    Commit,
    Fork,
}

/// Where an instruction leaves its record.
#[derive(Clone, Copy)]
enum Log {
    Base,
    Ext,
    Hint,
    Select,
    Permute,
    PrefixSum,
    Mix,
    Cube,
    Convert,
    Public,
}

const LOGS: usize = Log::Public as usize + 1;
const EXT_WORDS: u32 = 4;
const DIGEST_WORDS: usize = 8;

pub fn lower(program: &Program) -> Vec<u32> {
    let mut is_wide = vec![false; program.total_memory];
    for instruction in program.inner.iter() {
        each_wide(instruction.inner(), |address| is_wide[address.as_usize()] = true);
    }
    let mut lowering = Lowering {
        words: vec![0; 2 + LOGS],
        slots: vec![0; program.total_memory],
        is_wide,
        memory_words: 0,
        inputs: 0,
        rows: [0; LOGS],
        open_input: None,
    };
    lowering.body(&program.inner);
    let Lowering { mut words, memory_words, inputs, rows, .. } = lowering;
    words[..2].copy_from_slice(&[memory_words, inputs]);
    words[2..][..LOGS].copy_from_slice(&rows);
    words
}

fn each_wide(instruction: &Instruction<F>, mark: impl FnMut(&Address<F>)) {
    match instruction {
        Instruction::ExtAlu(it) => [it.addrs.out, it.addrs.in1, it.addrs.in2].iter().for_each(mark),
        Instruction::HintExt2Felts(it) => [it.input_addr].iter().for_each(mark),
        Instruction::ExtFelt(it) => it.addrs[..1].iter().for_each(mark),
        Instruction::Poseidon2SBox(it) => [it.addrs.input, it.addrs.output].iter().for_each(mark),
        Instruction::Poseidon2LinearLayer(it) => {
            it.addrs.input.iter().chain(&it.addrs.output).for_each(mark);
        }
        Instruction::PrefixSumChecks(it) => {
            it.addrs.x2.iter().chain(&it.addrs.accs).chain([&it.addrs.one]).for_each(mark);
        }
        _ => {}
    }
}

struct Lowering {
    words: Vec<u32>,
    /// By SP1's address. Each is written once, before it is read, and gets its slot then.
    slots: Vec<u32>,
    is_wide: Vec<bool>,
    memory_words: u32,
    inputs: u32,
    rows: [u32; LOGS],
    /// Where the count of the last instruction lies, if that is an `Op::Input`.
    open_input: Option<usize>,
}

impl Lowering {
    fn body(&mut self, body: &Body) {
        for block in &body.seq_blocks {
            match block {
                SeqBlock::Basic(basic) => basic.instrs.iter().for_each(|it| self.add(it.inner())),
                SeqBlock::Parallel(branches) => self.fork(branches),
            }
        }
    }

    fn fork(&mut self, branches: &[Body]) {
        self.begin(Op::Fork);
        self.words.push(branches.len() as u32);
        let ends = self.words.len();
        self.words.resize(ends + branches.len(), 0);
        for (index, branch) in branches.iter().enumerate() {
            self.body(branch);
            self.open_input = None;
            self.words[ends + index] = self.words.len() as u32;
        }
    }

    fn add(&mut self, instruction: &Instruction<F>) {
        match instruction {
            Instruction::BaseAlu(it) => {
                let op = match it.opcode {
                    BaseAluOpcode::AddF => Op::Add,
                    BaseAluOpcode::SubF => Op::Subtract,
                    BaseAluOpcode::MulF => Op::Multiply,
                    BaseAluOpcode::DivF => Op::Divide,
                };
                self.step(op, Log::Base, &[it.addrs.in1, it.addrs.in2], &[it.addrs.out]);
            }
            Instruction::ExtAlu(it) => {
                let op = match it.opcode {
                    ExtAluOpcode::AddE => Op::AddExt,
                    ExtAluOpcode::SubE => Op::SubtractExt,
                    ExtAluOpcode::MulE => Op::MultiplyExt,
                    ExtAluOpcode::DivE => Op::DivideExt,
                };
                self.step(op, Log::Ext, &[it.addrs.in1, it.addrs.in2], &[it.addrs.out]);
            }
            Instruction::Mem(it) => {
                assert_eq!(it.kind, MemAccessKind::Write, "the compiler reads no constant back");
                self.constant(it.addrs.inner, it.vals.inner.0);
            }
            Instruction::Select(it) => {
                let at = it.addrs;
                self.step(Op::Select, Log::Select, &[at.bit, at.in1, at.in2], &[at.out1, at.out2]);
            }
            Instruction::Poseidon2(it) => {
                self.step(Op::Permute, Log::Permute, &it.addrs.input, &it.addrs.output);
            }
            Instruction::Hint(it) => it.output_addrs_mults.iter().for_each(|to| self.input(to.0)),
            Instruction::HintBits(it) => self.parts(Op::Bit, it.input_addr, &it.output_addrs_mults),
            Instruction::HintExt2Felts(it) => {
                self.parts(Op::Copy, it.input_addr, &it.output_addrs_mults);
            }
            Instruction::HintAddCurve(it) => {
                let points = [
                    &it.input1_x_addrs,
                    &it.input1_y_addrs,
                    &it.input2_x_addrs,
                    &it.input2_y_addrs,
                ];
                let sum = it.output_x_addrs_mults.iter().chain(&it.output_y_addrs_mults);
                let sum = Vec::from_iter(sum.map(|(address, _)| *address));
                self.step(Op::AddPoints, Log::Hint, &points.map(Vec::as_slice).concat(), &sum);
                self.rows[Log::Hint as usize] += sum.len() as u32 - 1;
            }
            Instruction::PrefixSumChecks(it) => {
                let at = &it.addrs;
                let mut before = [at.one, at.zero];
                for i in 0..at.x1.len() {
                    let after = [at.accs[i], at.field_accs[i]];
                    let inputs = [at.x1[i], at.x2[i], before[0], before[1]];
                    self.step(Op::PrefixSum, Log::PrefixSum, &inputs, &after);
                    before = after;
                }
            }
            Instruction::Poseidon2LinearLayer(it) => {
                let op = if it.external { Op::MixFull } else { Op::MixPartial };
                self.step(op, Log::Mix, &it.addrs.input, &it.addrs.output);
            }
            Instruction::Poseidon2SBox(it) => {
                let op = if it.external { Op::CubeAll } else { Op::CubeFirst };
                self.step(op, Log::Cube, &[it.addrs.input], &[it.addrs.output]);
            }
            Instruction::ExtFelt(it) => match it.addrs.split_at(1) {
                (whole, parts) if it.ext2felt => self.step(Op::Split, Log::Convert, whole, parts),
                (whole, parts) => self.step(Op::Join, Log::Convert, parts, whole),
            },
            Instruction::CommitPublicValues(it) => {
                self.step(Op::Commit, Log::Public, &it.pv_addrs.as_array(), &[]);
                self.rows[Log::Public as usize] += DIGEST_WORDS as u32 - 1;
            }
            Instruction::Print(_) | Instruction::DebugBacktrace(_) => {}
        }
    }

    fn step(&mut self, op: Op, log: Log, inputs: &[Address<F>], outputs: &[Address<F>]) {
        self.begin(op);
        self.words.push(self.rows[log as usize]);
        self.rows[log as usize] += 1;
        self.words.extend(inputs.iter().map(|address| self.slots[address.as_usize()]));
        outputs.iter().for_each(|address| self.output(*address));
    }

    fn constant(&mut self, address: Address<F>, value: [F; 4]) {
        let (op, words) =
            if self.is_wide[address.as_usize()] { (Op::ConstantExt, 4) } else { (Op::Constant, 1) };
        self.begin(op);
        self.output(address);
        self.words.extend(value[..words].iter().map(F::as_canonical_u32));
    }

    /// The bits of an element, or the coefficients of one of the extension.
    fn parts(&mut self, op: Op, whole: Address<F>, parts: &[(Address<F>, F)]) {
        for (index, (part, _)) in parts.iter().enumerate() {
            self.step(op, Log::Hint, &[whole], &[*part]);
            self.words.push(index as u32);
        }
    }

    /// Inputs that follow each other share an instruction.
    fn input(&mut self, address: Address<F>) {
        let count = self.open_input.unwrap_or_else(|| {
            self.words.extend([Op::Input as u32, self.rows[Log::Hint as usize], self.inputs, 0]);
            self.words.len() - 1
        });
        self.open_input = Some(count);
        self.words[count] += 1;
        self.rows[Log::Hint as usize] += 1;
        self.inputs += 1;
        self.output(address);
        let last = self.words.len() - 1;
        self.words[last] = 2 * self.words[last] + u32::from(self.is_wide[address.as_usize()]);
    }

    fn begin(&mut self, op: Op) {
        self.open_input = None;
        self.words.push(op as u32);
    }

    fn output(&mut self, address: Address<F>) {
        self.slots[address.as_usize()] = self.memory_words;
        self.words.push(self.memory_words);
        self.memory_words += if self.is_wide[address.as_usize()] { EXT_WORDS } else { 1 };
    }
}
