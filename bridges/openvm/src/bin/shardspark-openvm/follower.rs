//! A second copy of the program, which follows the rehearsal from one segment's start to the next.
//! The rehearsal learns of such a place only once it is past it.

use std::{iter, mem};

use openvm_circuit::{
    arch::{
        execution_mode::Segment,
        instructions::{
            instruction::Instruction,
            program::DEFAULT_PC_STEP,
            riscv::{RV32_REGISTER_AS, RV32_REGISTER_NUM_LIMBS},
            LocalOpcode,
        },
        ExecutionCtxTrait, InterpreterExecutor, VmExecState,
    },
    system::memory::{merkle::public_values::PUBLIC_VALUES_AS, online::GuestMemory, CHUNK},
};
use openvm_rv32im_transpiler::Rv32HintStoreOpcode::{HINT_BUFFER, HINT_STOREW};
use openvm_stark_backend::p3_field::PrimeField32;
use shardspark_openvm::F;

use crate::{
    checkpoint::Checkpoint,
    handlers::{Handler, Operands},
    memory::{leaf_at, page_at, Opening, Pages, Tree, PAGE_COUNT},
    output::{self, Revealed},
    program::{Executors, Program},
};

type State = VmExecState<F, GuestMemory, Touches>;

/// A program's instructions as its followers run them.
pub struct Script<'a> {
    program: &'a Program,
    /// By pc. The end of a program has none.
    steps: Vec<Option<Step>>,
    operands: Operands<'a>,
}

impl<'a> Script<'a> {
    pub fn new(program: &'a Program) -> Self {
        let (code, mut operands) = (&program.executable.program, Operands::default());
        let pcs = (code.pc_base..).step_by(DEFAULT_PC_STEP as usize);
        let steps = (code.instructions_and_debug_infos.iter().zip(pcs))
            .map(|(slot, pc)| Step::new(&program.executors, pc, &slot.as_ref()?.0, &mut operands))
            .collect();
        Self { program, steps, operands }
    }
}

pub struct Follower<'a> {
    script: &'a Script<'a>,
    state: State,
    /// The memory at the last segment's start, which the tree is of.
    settled: GuestMemory,
    tree: Tree,
    /// The pages in which that memory may differ from the state's.
    touched: Vec<u32>,
    segments: usize,
}

impl<'a> Follower<'a> {
    pub fn new(script: &'a Script, inputs: &[Vec<u8>]) -> Self {
        let program = script.program;
        let state = State::new(program.first_state(inputs), Touches::none());
        let (settled, tree) = (program.first_state(&[]).memory, program.image().tree.clone());
        Self { script, state, settled, tree, touched: Vec::new(), segments: 0 }
    }

    /// Goes through the next segment, which has been rehearsed.
    pub fn checkpoint(&mut self, segment: Segment) -> Checkpoint {
        self.settle();
        let (number, pc) = (self.segments, self.state.pc());
        let hints = self.run(segment.num_insns);
        self.segments += 1;
        self.touched = self.state.ctx.take();
        let pages = Pages::read(&self.settled, self.touched.clone());
        let siblings = self.tree.siblings(&self.touched);
        Checkpoint { number, segment, pc, pages, siblings, hints }
    }

    /// After the last segment.
    pub fn revealed(mut self) -> Revealed {
        self.settle();
        let pages = Pages::read(&self.settled, vec![page_at(PUBLIC_VALUES_AS, 0)]);
        let opening = Opening::new(&pages, &self.tree.siblings(pages.numbers()));
        let bytes = output::bytes(&self.state, self.script.program.system());
        let height = (bytes.len() / CHUNK).ilog2() as usize;
        Revealed::new(&bytes, opening.path(height, leaf_at(PUBLIC_VALUES_AS, 0)))
    }

    /// Hashes what the last segment has changed. The next call does so too, so this is for a
    /// caller that would otherwise wait.
    pub fn settle(&mut self) {
        let touched = mem::take(&mut self.touched);
        let changed = Pages::changed(&self.settled, &self.state.memory, &touched);
        changed.write(&mut self.settled);
        self.tree.update(&changed);
    }

    /// Returns the hints that were read.
    fn run(&mut self, instructions: u64) -> Vec<u8> {
        let Script { program, steps, operands } = self.script;
        let (base, mut hints) = (program.executable.program.pc_base, Vec::new());
        for _ in 0..instructions {
            let index = (self.state.pc() - base) / DEFAULT_PC_STEP;
            let Some(step) = &steps[index as usize] else { break };
            if let Some(count) = step.reads {
                let bytes = RV32_REGISTER_NUM_LIMBS * count.words(&self.state) as usize;
                let coming = self.state.streams.hint_stream.range(..bytes);
                hints.extend(coming.map(|byte| byte.as_canonical_u32() as u8));
            }
            operands.execute(&step.handler, &mut self.state);
        }
        hints
    }
}

struct Step {
    handler: Handler<Touches>,
    reads: Option<HintCount>,
}

#[derive(Clone, Copy)]
enum HintCount {
    One,
    InRegister(u32),
}

impl Step {
    fn new<'a>(
        executors: &'a Executors,
        pc: u32,
        instruction: &Instruction<F>,
        operands: &mut Operands<'a>,
    ) -> Option<Self> {
        let executor = executors.get_executor(instruction.opcode)?;
        let handler = operands.add(InterpreterExecutor::<F>::pre_compute_size(executor), |bytes| {
            executor.pre_compute(pc, instruction, bytes).expect("OpenVM transpiled it")
        });
        let reads = match instruction.opcode {
            opcode if opcode == HINT_STOREW.global_opcode() => Some(HintCount::One),
            opcode if opcode == HINT_BUFFER.global_opcode() => {
                Some(HintCount::InRegister(instruction.a.as_canonical_u32()))
            }
            _ => None,
        };
        Some(Self { handler, reads })
    }
}

impl HintCount {
    fn words(self, state: &State) -> u32 {
        match self {
            Self::One => 1,
            Self::InRegister(at) => u32::from_le_bytes(state.host_read(RV32_REGISTER_AS, at)),
        }
    }
}

/// A bit for each page that has been accessed. The registers' page always counts.
struct Touches(Vec<u64>);

impl Touches {
    fn none() -> Self {
        Self(vec![0; PAGE_COUNT / u64::BITS as usize])
    }

    fn take(&mut self) -> Vec<u32> {
        let words = self.0.iter_mut().zip((0..).step_by(u64::BITS as usize));
        let marked = words.filter(|(word, _)| **word != 0).flat_map(|(word, first)| {
            let word = mem::take(word);
            (0..u64::BITS).filter(move |bit| word >> bit & 1 == 1).map(move |bit| first + bit)
        });
        iter::once(page_at(RV32_REGISTER_AS, 0)).chain(marked).collect()
    }
}

impl ExecutionCtxTrait for Touches {
    /// No access is longer than a page.
    #[inline(always)]
    fn on_memory_operation(&mut self, space: u32, address: u32, bytes: u32) {
        if space != RV32_REGISTER_AS {
            for page in [page_at(space, address), page_at(space, address + bytes - 1)] {
                self.0[(page / u64::BITS) as usize] |= 1 << (page % u64::BITS);
            }
        }
    }

    fn should_suspend<F>(_: &mut VmExecState<F, GuestMemory, Self>) -> bool {
        false
    }
}
