//! One run, from its first instruction to its last shard.

use std::{collections::BTreeMap, mem};

use shardspark_bridge::{
    failure::{guard, Failure},
    guest::Fault,
};
use sp1_core_executor::{SP1CoreOpts, SplitOpts, SyscallCode};
use sp1_primitives::io::SP1PublicValues;

use super::{
    deferred::Deferred,
    memory::Words,
    tally::{Mark, Tally, HALT_HEIGHT},
};
use crate::{
    checkpoint::{Call, Checkpoint, Kind, Oracle, Stretch, Tables},
    executor::{Code, Executor, Precompiled, Supervisor, COMMIT_RULE, ERA},
    replay::last_registers,
    stop::Stop,
};

type Result<T = ()> = std::result::Result<T, Stop>;
type Sink<'a> = &'a mut dyn FnMut(Checkpoint) -> Result;

const LARGER: &str = "Raise ELEMENT_THRESHOLD or HEIGHT_THRESHOLD.";
const SMALLER: &str = "Make smaller shards.";

pub struct Run {
    pub cycles: u64,
    /// What the program wrote as its public values, if its commitment is their digest.
    pub output: Option<Vec<u8>>,
    /// Of every kind, outside unconstrained blocks.
    pub calls: BTreeMap<SyscallCode, u64>,
    /// How many shards each kind has.
    pub shards: BTreeMap<Kind, usize>,
}

impl Run {
    /// Gives each shard of a repeated run its number in the proof, if it is shown them in order.
    pub fn numbering(&self) -> impl FnMut(&Checkpoint) -> usize {
        let firsts = self
            .shards
            .iter()
            .scan(0, |before, (&kind, count)| Some((kind, mem::replace(before, *before + count))));
        let mut next: BTreeMap<_, _> = firsts.collect();
        move |checkpoint| {
            let next = next.entry(checkpoint.kind()).or_default();
            mem::replace(next, *next + 1)
        }
    }
}

/// Hands each shard to `sink` as soon as it is cut. Those of one kind come in the verifier's order,
/// and the whole order is the same on every run.
pub fn execute(
    code: &Code,
    inputs: &[Vec<u8>],
    supervisor: &mut Supervisor,
    mut sink: impl FnMut(Checkpoint) -> Result,
) -> Result<Run> {
    let options = SP1CoreOpts::default();
    let run = Cutter::new(code, inputs, &options, supervisor, &mut sink).and_then(|mut c| c.run());
    supervisor.log.finish();
    run
}

pub(crate) struct Cutter<'a> {
    pub executor: Executor<'a>,
    options: &'a SP1CoreOpts,
    pub limits: SplitOpts,
    /// The open core shard, apart from its oracle and its end.
    stretch: Stretch,
    tally: Tally,
    /// How many more entries the oracle takes before SP1's executor would end its chunk, and with
    /// it a shard.
    chunk_room: u64,
    deferred: BTreeMap<SyscallCode, Deferred>,
    outlet: Outlet<'a>,
}

struct Outlet<'a> {
    sink: Sink<'a>,
    shards: BTreeMap<Kind, usize>,
}

impl<'a> Cutter<'a> {
    pub fn new(
        code: &'a Code,
        inputs: &[Vec<u8>],
        options: &'a SP1CoreOpts,
        supervisor: &'a mut Supervisor,
        sink: Sink<'a>,
    ) -> Result<Self> {
        let limits = limits(options, code)?;
        let mut executor = Executor::new(code, inputs, options, supervisor)?;
        Ok(Self {
            stretch: open_stretch(&executor),
            tally: Tally::new(options.sharding_threshold, &mut executor),
            executor,
            options,
            limits,
            chunk_room: options.minimal_trace_chunk_threshold.max(1),
            deferred: BTreeMap::new(),
            outlet: Outlet { sink, shards: BTreeMap::new() },
        })
    }

    pub fn run(&mut self) -> Result<Run> {
        while !self.executor.has_halted {
            self.advance()?;
        }
        self.finish()?;
        Ok(Run {
            cycles: self.executor.cycles,
            output: committed_output(&self.executor),
            calls: mem::take(&mut self.executor.calls),
            shards: mem::take(&mut self.outlet.shards),
        })
    }

    /// SP1 needs all commits in the shard that halts, so nothing is cut after the first.
    fn advance(&mut self) -> Result {
        let executor = &mut self.executor;
        let (before, pc, entries) = (Mark::new(executor), executor.pc(), executor.ram.oracle.len());
        let chunk_room = if executor.commitment.has_begun() { u64::MAX } else { self.chunk_room };
        let unsampled = executor.supervisor.profile.note(executor.cycles, pc);
        let call = executor.advance(self.tally.limit(executor).min(chunk_room).min(unsampled))?;
        self.tally.note(before, executor, call.as_ref());
        self.chunk_room = chunk_room.saturating_sub((executor.ram.oracle.len() - entries) as u64);
        if let Some(call) = call {
            self.defer(&call, pc, before.clock, entries)?;
        }
        let executor = &self.executor;
        if executor.commitment.has_begun() {
            Ok(())
        } else if self.chunk_room == 0 || self.tally.is_full(executor) {
            self.cut()
        } else if before.clock / ERA != executor.processor.clock / ERA {
            // Thresholds may be so high that the shard would never end.
            ensure_fits(&self.tables(), Some(self.stretch.start_pc), SMALLER)
        } else {
            Ok(())
        }
    }

    fn defer(&mut self, call: &Precompiled, pc: u64, clock: u64, first_entry: usize) -> Result {
        let &Precompiled { code, chip, loan: Some(loan) } = call else { return Ok(()) };
        let (kind, Executor { processor, ram, .. }) = (code.count_map(), &self.executor);
        let capacity = self.limits.syscall_threshold[kind];
        if capacity == 0 {
            let sentence = format!("The shards are too small for calls of {kind}. {LARGER}");
            return Err(Failure::Input(sentence).into());
        }
        let arguments = [10, 11].map(|register| processor.registers()[register]);
        let call = Call { code, pc, clock, arguments, oracle: &ram.oracle[first_entry..] };
        if self.deferred.entry(kind).or_default().add(&call, chip, loan.words) == capacity {
            self.close_deferred(kind)?;
        }
        Ok(())
    }

    fn close_deferred(&mut self, kind: SyscallCode) -> Result {
        let shard = self.deferred.remove(&kind).expect("it has calls");
        self.outlet.send(shard.close(&self.executor.code.program), SMALLER)
    }

    fn cut(&mut self) -> Result {
        let max_shards = self.executor.supervisor.max_shards;
        if self.outlet.shards.get(&Kind::Core).map_or(1, |&cut| cut as u64 + 1) >= max_shards {
            return Err(Fault::past_max_shards(max_shards).at(self.executor.pc()).into());
        }
        let rows = self.tally.rows(&self.executor);
        let stretch = self.close_stretch();
        self.tally = Tally::new(self.options.sharding_threshold, &mut self.executor);
        if self.chunk_room == 0 {
            self.chunk_room = self.options.minimal_trace_chunk_threshold.max(1);
        }
        let program = &self.executor.code.program;
        self.outlet.send(Checkpoint::of_stretch(program, rows, stretch, None, None), SMALLER)
    }

    fn finish(&mut self) -> Result {
        let (rows, tables) = (self.tally.rows(&self.executor), self.tables());
        let stretch = self.close_stretch();
        let program = &self.executor.code.program;
        let words =
            Words { executor: &self.executor, registers: last_registers(program, &stretch)? };
        let has_precompile_shards =
            !self.deferred.is_empty() || self.outlet.shards.range(..Kind::Core).next().is_some();
        let share = !has_precompile_shards && words.fit_beside(&tables, &self.limits);
        let memory = share.then(|| words.parts(usize::MAX).next().expect("HALT uses t0"));
        let last = Checkpoint::of_stretch(program, rows, stretch, Some(words.halt()), memory);
        self.outlet.send(last, COMMIT_RULE)?;
        for shard in mem::take(&mut self.deferred).into_values() {
            self.outlet.send(shard.close(program), SMALLER)?;
        }
        if !share {
            for part in words.parts(2 * self.limits.memory) {
                self.outlet.send(Checkpoint::of_memory(program, part), SMALLER)?;
            }
        }
        Ok(())
    }

    fn close_stretch(&mut self) -> Stretch {
        let (oracle, next) = (self.executor.start_shard(), open_stretch(&self.executor));
        let (end_pc, end_clock) = (next.start_pc, next.start_clock);
        Stretch { end_pc, end_clock, oracle, ..mem::replace(&mut self.stretch, next) }
    }

    fn tables(&self) -> Tables {
        Tables::new(self.tally.rows(&self.executor), &self.executor.code.program, true)
    }
}

impl Outlet<'_> {
    fn send(&mut self, checkpoint: Checkpoint, remedy: &str) -> Result {
        ensure_fits(&checkpoint.tables, checkpoint.first_pc(), remedy)?;
        *self.shards.entry(checkpoint.kind()).or_default() += 1;
        (self.sink)(checkpoint)
    }
}

fn limits(options: &SP1CoreOpts, code: &Code) -> Result<SplitOpts> {
    let limits = guard(|| SplitOpts::new(options, code.program.instructions.len(), false)).ok();
    let height = options.sharding_threshold.height_threshold;
    (limits.filter(|limits| limits.memory > 0 && height >= HALT_HEIGHT)).ok_or_else(|| {
        Failure::Input(format!("The shards are too small for the program. {LARGER}")).into()
    })
}

fn open_stretch(executor: &Executor) -> Stretch {
    let (pc, clock) = (executor.pc(), executor.processor.clock);
    Stretch {
        start_pc: pc,
        start_clock: clock,
        end_pc: pc,
        end_clock: clock,
        registers: *executor.processor.registers(),
        oracle: Oracle::default(),
    }
}

fn ensure_fits(tables: &Tables, pc: Option<u64>, remedy: &str) -> Result {
    tables.ensure_within_limits().map_err(|cause| {
        let fault = Fault::new(format!("one of its shards is too large ({cause})")).remedy(remedy);
        pc.into_iter().fold(fault, Fault::at).into()
    })
}

fn committed_output(executor: &Executor) -> Option<Vec<u8>> {
    let output = SP1PublicValues::from(&executor.streams.output);
    let committed = executor.commitment.digest().map(u32::to_le_bytes).concat();
    (committed == output.hash() || committed == output.blake3_hash()).then(|| output.to_vec())
}
