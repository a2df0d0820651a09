//! All that one segment is built from, besides the program. Nothing in it is particular to RV32IM.

use openvm_circuit::{
    arch::{
        execution_mode::{ExecutionCtx, Segment},
        AddressSpaceHostConfig, InterpretedInstance, SystemConfig, VmState,
    },
    system::memory::{
        online::{GuestMemory, LinearMemory, PAGE_SIZE},
        AddressMap,
    },
};
use openvm_stark_backend::p3_field::PrimeField32;
use rand::RngCore;
use serde::{Deserialize, Serialize};
use shardspark_bridge::{failure::attempt, serve::unreadable};
use shardspark_openvm::{Result, F};

use crate::program::{elements, Program};

/// The state at a segment's start. It lasts only for one run, so any release may change its bytes.
#[derive(Serialize, Deserialize)]
pub struct Checkpoint {
    pub number: usize,
    pub segment: Segment,
    pub pc: u32,
    /// All that are not zero, since the segment shows the root of the whole memory.
    pages: Vec<Page>,
    /// What the program has opened and not yet read.
    hints: Vec<u8>,
    /// Those that it opens in this segment.
    inputs: Vec<Vec<u8>>,
    /// How many words the generator has given. It has no serialization.
    draws: u64,
}

#[derive(Serialize, Deserialize)]
struct Page {
    space: usize,
    start: usize,
    bytes: Vec<u8>,
}

impl Checkpoint {
    pub fn encode(&self) -> Vec<u8> {
        bitcode::serialize(self).expect("it holds only numbers and lists")
    }

    pub fn decode(bytes: &[u8]) -> Result<Self> {
        attempt(|| bitcode::deserialize(bytes)).map_err(|_| unreadable("it has no checkpoint"))
    }

    pub fn state(&self, system: &SystemConfig) -> VmState<F> {
        let inputs = Vec::from_iter(self.inputs.iter().map(|bytes| elements(bytes)));
        let mut state = VmState::initial(system, &Default::default(), self.pc, inputs);
        state.memory = self.memory(system.memory_config.addr_spaces.clone());
        state.streams.hint_stream = elements(&self.hints).into();
        (0..self.draws).for_each(|_| _ = state.rng.next_u32());
        state
    }

    /// With only as much of each space as holds its pages and the cells at `touched`. OpenVM copies
    /// and scans all that it is given, which would be 512 MiB.
    pub fn small_memory(
        &self,
        system: &SystemConfig,
        touched: impl Iterator<Item = (u32, u32)>,
    ) -> GuestMemory {
        let mut spaces = system.memory_config.addr_spaces.clone();
        // A cell has at least a byte, so a count of bytes bounds that of cells.
        let mut ends = vec![0; spaces.len()];
        let stored = self.pages.iter().map(|page| (page.space, page.start));
        for (space, at) in touched.map(|(space, at)| (space as usize, at as usize)).chain(stored) {
            ends[space] = ends[space].max((at + 1).next_multiple_of(PAGE_SIZE));
        }
        spaces
            .iter_mut()
            .zip(ends)
            .for_each(|(space, end)| space.num_cells = space.num_cells.min(end));
        self.memory(spaces)
    }

    fn memory(&self, spaces: Vec<AddressSpaceHostConfig>) -> GuestMemory {
        let mut memory: AddressMap = AddressMap::new(spaces);
        for Page { space, start, bytes } in &self.pages {
            memory.mem[*space].as_mut_slice()[*start..][..bytes.len()].copy_from_slice(bytes);
        }
        GuestMemory::new(memory)
    }
}

/// A second copy of the program, which follows the rehearsal from one segment's start to the next.
/// The rehearsal learns of such a place only once it is past it.
pub struct Follower<'a> {
    interpreter: InterpretedInstance<'a, F, ExecutionCtx>,
    /// Empty only while it runs.
    state: Option<VmState<F>>,
    unopened: &'a [Vec<u8>],
    segments: usize,
    draws: u64,
}

impl<'a> Follower<'a> {
    pub fn new(program: &'a Program, inputs: &'a [Vec<u8>]) -> Self {
        let interpreter = InterpretedInstance::new(&program.executors, &program.executable)
            .expect("OpenVM transpiled it");
        let state = Some(program.first_state(inputs));
        Self { interpreter, state, unopened: inputs, segments: 0, draws: 0 }
    }

    /// Goes through the next segment, which has been rehearsed.
    pub fn checkpoint(&mut self, segment: Segment) -> Checkpoint {
        let state = self.state.as_ref().expect("no segment has failed");
        // A row reads at most one word.
        let rows = segment.trace_heights.iter().max().map_or(0, |&rows| rows as usize);
        let hints = state.streams.hint_stream.iter().take(4 * rows);
        let hints = hints.map(|byte| byte.as_canonical_u32() as u8).collect();
        let (number, pc, pages, draws) = (self.segments, state.pc(), pages(state), self.draws);
        let inputs = self.pass(&segment).to_vec();
        Checkpoint { number, segment, pc, pages, hints, inputs, draws }
    }

    /// The same with no checkpoint. Returns the inputs that the segment opens.
    pub fn pass(&mut self, segment: &Segment) -> &'a [Vec<u8>] {
        let before = self.state.take().expect("no segment has failed");
        let mut generator = before.rng.clone();
        let after = self.interpreter.execute_from_state(before, Some(segment.num_insns));
        let after = self.state.insert(after.expect("it was rehearsed"));
        while generator != after.rng {
            generator.next_u32();
            self.draws += 1;
        }
        self.segments += 1;
        let (opened, unopened) =
            self.unopened.split_at(self.unopened.len() - after.streams.input_stream.len());
        self.unopened = unopened;
        opened
    }
}

fn pages(state: &VmState<F>) -> Vec<Page> {
    let all = state.memory.memory.mem.iter().enumerate().flat_map(|(space, memory)| {
        let pages = memory.as_slice().chunks(PAGE_SIZE).zip((0..).step_by(PAGE_SIZE));
        pages.map(move |(bytes, start)| (space, start, bytes))
    });
    all.filter(|(.., bytes)| **bytes != [0; PAGE_SIZE][..bytes.len()])
        .map(|(space, start, bytes)| Page { space, start, bytes: bytes.to_vec() })
        .collect()
}
