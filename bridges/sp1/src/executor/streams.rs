//! A guest's input, its public output, and the hooks that answer it.

use std::collections::VecDeque;

use shardspark_bridge::{failure::guard, guest::Fault};
use sp1_core_executor::{HookEnv, HookRegistry, FD_HINT, FD_PUBLIC_VALUES};

use super::{pages::out_of_memory, supervisor::Step};

/// Verifiers hold the output in memory, and read no larger file.
pub(crate) const MAX_OUTPUT_BYTES: usize = 64 << 20;

pub(crate) struct Streams {
    input: VecDeque<Vec<u8>>,
    /// What `input` takes of the host's memory.
    input_bytes: u64,
    max_input_bytes: u64,
    /// Whether the guest has asked for input when there was none.
    pub(super) starved: bool,
    pub output: Vec<u8>,
    hooks: HookRegistry<'static>,
}

impl Streams {
    pub(super) fn new(inputs: &[Vec<u8>], max_input_bytes: u64) -> Self {
        Self {
            input: inputs.iter().cloned().collect(),
            input_bytes: inputs.iter().map(|buffer| footprint(buffer)).sum(),
            max_input_bytes,
            starved: false,
            output: Vec::new(),
            hooks: HookRegistry::default(),
        }
    }

    /// SP1 reports a missing input as the largest length.
    pub(super) fn next_length(&mut self) -> u64 {
        self.starved |= self.input.is_empty();
        self.input.front().map_or(u64::MAX, |buffer| buffer.len() as u64)
    }

    pub(super) fn read(&mut self, length: u64) -> Step<Vec<u8>> {
        let remedy = "Give it one --stdin for each buffer that it reads, in that order.";
        let Some(buffer) = self.input.pop_front() else {
            return Err(Fault::new("it read more input than it was given").remedy(remedy));
        };
        if buffer.len() as u64 != length {
            let cause = format!("it read {length} bytes from an input of {}", buffer.len());
            return Err(Fault::new(cause).remedy(remedy));
        }
        self.input_bytes -= footprint(&buffer);
        Ok(buffer)
    }

    /// As in SP1, a descriptor that nothing listens to loses what it is given.
    pub(super) fn write(&mut self, descriptor: u32, bytes: Vec<u8>) -> Step {
        match descriptor {
            FD_PUBLIC_VALUES if self.output.len() + bytes.len() > MAX_OUTPUT_BYTES => {
                let cause = format!("its public output is over {} MiB", MAX_OUTPUT_BYTES >> 20);
                Err(Fault::new(cause).remedy("Make it commit a digest of the data instead."))
            }
            FD_PUBLIC_VALUES => {
                self.output.extend(bytes);
                Ok(())
            }
            FD_HINT => self.unread(bytes),
            _ => self.ask(descriptor, &bytes)?.into_iter().rev().try_for_each(|a| self.unread(a)),
        }
    }

    fn ask(&self, descriptor: u32, request: &[u8]) -> Step<Vec<Vec<u8>>> {
        let Some(mut hook) = self.hooks.get(descriptor) else { return Ok(Vec::new()) };
        guard(|| hook.invoke_hook(HookEnv {}, request)).map_err(|cause| {
            let cause = cause.lines().next().unwrap_or_default();
            Fault::new(format!("SP1's hook on descriptor {descriptor} refused it ({cause})"))
        })
    }

    fn unread(&mut self, buffer: Vec<u8>) -> Step {
        self.input_bytes += footprint(&buffer);
        if self.input_bytes > self.max_input_bytes {
            return Err(out_of_memory(self.max_input_bytes));
        }
        self.input.push_front(buffer);
        Ok(())
    }
}

fn footprint(buffer: &[u8]) -> u64 {
    (size_of::<Vec<u8>>() + buffer.len()) as u64
}
