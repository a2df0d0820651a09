//! All the state of a run, and its supervision.

use std::collections::BTreeMap;

use shardspark_bridge::guest::Fault;
use sp1_core_executor::{SP1CoreOpts, SyscallCode, HALT_PC};

use super::{
    claims::Claims,
    code::Code,
    commitment::Commitment,
    endless::Lookout,
    processor::Processor,
    ram::Ram,
    streams::Streams,
    supervisor::{Step, Supervisor},
};
use crate::checkpoint::{Oracle, Rows};

/// The cycles between two reports of progress, and between two looks for an endless loop.
pub(crate) const ROUND: u64 = 1 << 22;

pub(crate) struct Executor<'a> {
    pub code: &'a Code,
    pub supervisor: &'a mut Supervisor,
    /// The precompiles whose rows stay in core shards. All others are deferred.
    pub(super) retained: Vec<SyscallCode>,
    pub processor: Processor,
    pub ram: Ram<'a>,
    pub streams: Streams,
    pub commitment: Commitment,
    pub(super) claims: Claims,
    pub cycles: u64,
    /// Outside unconstrained blocks.
    pub calls: BTreeMap<SyscallCode, u64>,
    pub written_bytes: u64,
    pub has_halted: bool,
    unconstrained_cycles: u64,
    pub(super) block: Option<Block>,
    pub(super) lookout: Lookout,
}

/// Where an unconstrained block began. The proof sees the whole block as that one call.
pub(super) struct Block {
    pub registers: [u64; 32],
    pub index: usize,
    pub clock: u64,
}

impl<'a> Executor<'a> {
    pub fn new(
        code: &'a Code,
        inputs: &[Vec<u8>],
        options: &SP1CoreOpts,
        supervisor: &'a mut Supervisor,
    ) -> Step<Self> {
        let entry = code.program.pc_start_abs;
        if code.index(entry) >= code.operations.len() {
            return Err(Fault::new("its entry point is outside its code").at(entry));
        }
        let presets = options.retained_events_presets.iter();
        Ok(Self {
            ram: Ram::new(code.image.as_ref().map_err(Fault::clone)?, supervisor.max_memory_bytes)?,
            streams: Streams::new(inputs, supervisor.max_memory_bytes),
            claims: Claims::new(supervisor.proofs.clone()),
            code,
            supervisor,
            retained: presets.flat_map(|preset| preset.syscall_codes()).copied().collect(),
            processor: Processor::new(code.index(entry)),
            commitment: Commitment::default(),
            cycles: 0,
            calls: BTreeMap::new(),
            written_bytes: 0,
            has_halted: false,
            unconstrained_cycles: 0,
            block: None,
            lookout: Lookout::new(),
        })
    }

    pub fn pc(&self) -> u64 {
        match self.has_halted {
            true => HALT_PC,
            false => self.code.pc(self.processor.index),
        }
    }

    /// Starts the counts again, and returns the oracle of the shard that ends.
    pub fn start_shard(&mut self) -> Oracle {
        self.processor.rows = Rows::default();
        self.ram.start_shard(self.processor.clock)
    }

    /// Counts the next instruction, unless the run must stop before it.
    pub(super) fn supervise(&mut self) -> Step {
        if *self.count() == self.supervisor.max_cycles {
            return Err(self.past_max_cycles());
        }
        *self.count() += 1;
        self.lookout.check(&self.processor, &self.ram)?;
        if self.count().is_multiple_of(ROUND) {
            self.end_round()?;
        }
        Ok(())
    }

    /// Runs the instruction that `supervise` has counted, and those after it that need no look, up
    /// to `limit` in all.
    pub(super) fn run(&mut self, limit: u64) -> Step {
        let (count, watch) = (*self.count(), self.lookout.watch);
        let limit = limit.min(ROUND - count % ROUND).min(self.supervisor.max_cycles - count + 1);
        let done = match self.block {
            None => self.processor.run::<true>(self.code, &mut self.ram, limit, watch),
            Some(_) => self.processor.run::<false>(self.code, &mut self.ram, limit, watch),
        };
        *self.count() += done? - 1;
        Ok(())
    }

    pub(super) fn end_round(&mut self) -> Step {
        self.report_progress();
        self.commitment.ensure_fits(self.cycles, self.ram.oracle.len())?;
        self.lookout.renew(self.code, &self.processor, &self.ram)
    }

    pub(super) fn report_progress(&mut self) {
        (self.supervisor.progress)(self.cycles + self.unconstrained_cycles);
    }

    fn count(&mut self) -> &mut u64 {
        match self.block {
            None => &mut self.cycles,
            Some(_) => &mut self.unconstrained_cycles,
        }
    }

    fn past_max_cycles(&self) -> Fault {
        let max_cycles = self.supervisor.max_cycles;
        match self.block {
            None => Fault::past_max_cycles(max_cycles),
            Some(_) => {
                Fault::new(format!("it has spent {max_cycles} cycles in unconstrained blocks"))
                    .remedy("Check the program and its input, or raise --max-cycles.")
            }
        }
    }
}
