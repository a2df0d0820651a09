//! Two cheap proofs that a guest will never halt.

use std::collections::HashSet;

use shardspark_bridge::guest::Fault;

use super::{
    code::{Action::*, Code},
    processor::{Processor, Watch},
    ram::Ram,
    supervisor::Step,
};

const NOWHERE: Watch = Watch { index: usize::MAX, register: 0, value: 0 };

/// Remembers one state of the guest, to see whether it comes back.
pub(super) struct Lookout {
    /// Its register is one that told the states apart last time, as a loop's counter does.
    pub watch: Watch,
    registers: [u64; 32],
    changes: u64,
}

impl Lookout {
    pub fn new() -> Self {
        Self { watch: NOWHERE, registers: [0; 32], changes: 0 }
    }

    pub fn check(&mut self, processor: &Processor, ram: &Ram) -> Step {
        if self.changes != ram.changes {
            self.forget();
        }
        if self.watch.index == processor.index {
            let mut registers = (0..).zip(self.registers).zip(processor.registers());
            let Some((other, _)) = registers.find(|((_, then), &now)| *then != now) else {
                return Err(endless("it has come back to the same state"));
            };
            (self.watch.register, self.watch.value) = other;
        }
        Ok(())
    }

    pub fn renew(&mut self, code: &Code, processor: &Processor, ram: &Ram) -> Step {
        if !has_way_out(code, processor.index) {
            return Err(endless("it is in a loop with no way out"));
        }
        let watch = Watch { index: processor.index, ..NOWHERE };
        *self = Self { watch, registers: *processor.registers(), changes: ram.changes };
        Ok(())
    }

    /// For a change of state that is neither in the registers nor made by a store.
    pub fn forget(&mut self) {
        self.watch = NOWHERE;
    }
}

/// Whether any path from `start` meets a system call, a computed jump, a trap or the code's end.
fn has_way_out(code: &Code, start: usize) -> bool {
    let (mut seen, mut pending) = (HashSet::from([start]), vec![start]);
    while let Some(index) = pending.pop() {
        let Some(operation) = code.operations.get(index) else { return true };
        let target = operation.immediate as usize;
        let successors = match operation.action {
            ECALL | JALR | EBREAK | UNIMP => return true,
            JAL => [target; 2],
            BEQ | BNE | BLT | BGE | BLTU | BGEU => [target, index + 1],
            _ => [index + 1; 2],
        };
        pending.extend(successors.into_iter().filter(|&next| seen.insert(next)));
    }
    false
}

#[cold]
fn endless(proof: &str) -> Fault {
    Fault::new(format!("it can never halt, because {proof}"))
        .remedy("Check the program and its input; a higher --max-cycles would not help.")
}
