//! The digests that a guest commits to before it halts.

use shardspark_bridge::guest::Fault;
use slop_algebra::PrimeField32;
use sp1_core_executor::SyscallCode;

use super::supervisor::Step;
use crate::base::F;

/// A shard holds 2^29 cells, and a cycle takes 30 or more.
const MAX_SHARD_CYCLES: u64 = (1 << 29) / 30;

/// SP1's default for a whole stretch, which spans many shards.
const MAX_SHARD_ORACLE: usize = sp1_core_executor::MINIMAL_TRACE_CHUNK_THRESHOLD as usize;

pub(crate) const COMMIT_RULE: &str =
    "SP1 needs everything from a program's first COMMIT to its HALT in \
                               one shard. Make it commit just before it halts.";

#[derive(Default)]
pub(crate) struct Commitment {
    words: [Option<u32>; 8],
    deferred_words: [Option<u32>; 8],
    /// The cycles and the oracle's length at the first commit of either kind.
    start: Option<(u64, usize)>,
}

impl Commitment {
    pub fn digest(&self) -> [u32; 8] {
        self.words.map(|word| word.unwrap_or(0))
    }

    pub fn deferred_digest(&self) -> [u32; 8] {
        self.deferred_words.map(|word| word.unwrap_or(0))
    }

    pub fn has_begun(&self) -> bool {
        self.start.is_some()
    }

    pub(super) fn begin(&mut self, cycles: u64, oracle: usize) {
        self.start.get_or_insert((cycles, oracle));
    }

    pub(super) fn ensure_complete(&self) -> Step {
        if self.deferred_words == [None; 8] || self.words == [None; 8] {
            return Err(Fault::new(
                "it did not call COMMIT and COMMIT_DEFERRED_PROOFS before HALT",
            )
            .remedy("End it as SP1's runtime does, by committing both digests."));
        }
        Ok(())
    }

    pub(super) fn ensure_fits(&self, cycles: u64, oracle: usize) -> Step {
        match self.start {
            Some((c, o)) if cycles - c > MAX_SHARD_CYCLES || oracle - o > MAX_SHARD_ORACLE => {
                Err(Fault::new("it went on for more than a shard after it began to commit")
                    .remedy(COMMIT_RULE))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn add(&mut self, code: SyscallCode, index: u64, word: u64) -> Step {
        let is_deferred = code == SyscallCode::COMMIT_DEFERRED_PROOFS;
        let words = if is_deferred { &mut self.deferred_words } else { &mut self.words };
        let slot = words.get_mut(index as usize).ok_or_else(|| {
            Fault::new(format!("it called {code} for word {index} of a digest that has 8"))
        })?;
        if is_deferred && word >= u64::from(F::ORDER_U32) {
            return Err(Fault::new(format!("it committed {word:#x}, which is outside the field"))
                .remedy(format!("Reduce each word before it is passed to {code}.")));
        }
        let word = u32::try_from(word).map_err(|_| {
            Fault::new(format!("it committed {word:#x}, which is more than 32 bits"))
                .remedy("Pass each word of the digest to COMMIT without extending its sign.")
        })?;
        if slot.replace(word).is_some_and(|earlier| earlier != word) {
            return Err(Fault::new(format!(
                "it committed two values as word {index}, with {code}"
            )));
        }
        Ok(())
    }
}
