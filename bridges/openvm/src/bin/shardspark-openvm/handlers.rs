//! Instructions as OpenVM prepares them for its interpreters.

use std::marker::PhantomData;

use openvm_circuit::{
    arch::{ExecuteFunc, VmExecState},
    system::memory::online::GuestMemory,
};
use shardspark_openvm::F;

use crate::program::Executors;

/// Those of all instructions of a program. They may point into the executors.
#[derive(Default)]
pub struct Operands<'a>(Vec<Block>, PhantomData<&'a Executors>);

#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Block([u8; 16]);

pub struct Handler<Meter> {
    function: ExecuteFunc<F, Meter>,
    first_block: u32,
}

impl<Meter> Handler<Meter> {
    /// For an instruction that ends the program, and is never executed.
    pub fn none() -> Self {
        Self { function: |_, _| unreachable!("it halts"), first_block: 0 }
    }
}

impl Operands<'_> {
    /// `prepare` has one of the executors fill so many bytes.
    pub fn add<Meter>(
        &mut self,
        size: usize,
        prepare: impl FnOnce(&mut [u8]) -> ExecuteFunc<F, Meter>,
    ) -> Handler<Meter> {
        let first = self.0.len();
        self.0.resize(first + size.div_ceil(size_of::<Block>()), Block([0; _]));
        // SAFETY: these are the first `size` bytes of the blocks that were just added.
        let bytes =
            unsafe { std::slice::from_raw_parts_mut(self.0[first..].as_mut_ptr().cast(), size) };
        Handler { function: prepare(bytes), first_block: first as u32 }
    }

    /// For a handler that was added here.
    #[inline(always)]
    pub fn execute<Meter>(
        &self,
        handler: &Handler<Meter>,
        state: &mut VmExecState<F, GuestMemory, Meter>,
    ) {
        let operands = self.0.as_ptr().wrapping_add(handler.first_block as usize);
        // SAFETY: OpenVM filled these aligned operands for this handler, and our lifetime keeps the
        // executors alive.
        unsafe { (handler.function)(operands.cast(), state) }
    }
}
