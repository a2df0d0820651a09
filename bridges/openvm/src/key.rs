//! `verifying.key`: what OpenVM's verifier needs beyond the machine.

use anyhow::{ensure, Context};
use openvm_stark_backend::{
    hasher::MerkleHasher,
    keygen::types::VerifierSinglePreprocessedData,
    p3_field::{PrimeCharacteristicRing, PrimeField32},
    soundness::SoundnessCalculator,
    StarkEngine, StarkProtocolConfig,
};
use serde::{Deserialize, Serialize};
use shardspark_bridge::{
    failure::attempt,
    files::{self, Versioned},
};

use crate::{
    chip::fixed_widths, element, Config, CpuEngine, Digest, Machine, Proof, ProvingKey,
    VerifyingKey, F,
};

const FORMAT: &str = "shardspark-openvm-key";

/// A digest, as files have it.
pub type Words = [u32; 8];

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Description {
    pre_hash: Words,
    commitments: Vec<Entry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    start_pc: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    memory_root: Option<Words>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    chip: String,
    log_height: usize,
    roots: Vec<Words>,
}

/// The state in which a program of the virtual machine begins.
#[derive(Clone, Copy, PartialEq)]
pub struct Start {
    pub pc: F,
    pub memory_root: Digest,
}

/// Binds a chip's table in `preprocessed.trace`. A root is that of the stacked columns, padded with
/// zeros, and so opens as another table at another height.
#[derive(Clone, PartialEq)]
pub struct Commitment {
    pub log_height: usize,
    /// The preprocessed root if there is one, then the cached ones.
    pub roots: Vec<Digest>,
}

pub struct Key {
    pub upstream: VerifyingKey,
    pub start: Option<Start>,
    pub(crate) names: Vec<String>,
    /// By chip.
    pub(crate) commitments: Vec<Option<Commitment>>,
}

impl Key {
    /// From a key that OpenVM made of the AIRs. `cached` gives the commitment to a chip's cached
    /// parts, which that key lacks, unless the chip is in no shard.
    pub fn new(
        machine: &Machine,
        key: &ProvingKey,
        start: Option<Start>,
        cached: impl Fn(usize) -> Option<Commitment>,
    ) -> Self {
        let commitments = key.per_air.iter().enumerate().map(|(id, air)| {
            let preprocessed = air.vk.preprocessed_data.as_ref().map(|data| Commitment {
                log_height: key.params.l_skip.saturating_add_signed(data.hypercube_dim),
                roots: vec![data.commit],
            });
            if air.vk.num_cached_mains() == 0 {
                return preprocessed;
            }
            let Commitment { log_height, roots } = cached(id)?;
            let first = preprocessed.into_iter().flat_map(|commitment| commitment.roots);
            Some(Commitment { log_height, roots: first.chain(roots).collect() })
        });
        let (names, commitments) = (machine.names.clone(), commitments.collect());
        Self { upstream: key.get_vk(), start, names, commitments }
    }

    /// The one that `import` makes for a machine that has no fixed columns.
    pub(crate) fn of_own(machine: &Machine) -> Self {
        let pre_hash = own_pre_hash(machine, &[]);
        let upstream = VerifyingKey { inner: machine.upstream.clone(), pre_hash };
        let names = machine.names.clone();
        Self { upstream, start: None, commitments: vec![None; names.len()], names }
    }

    /// Whether `import` would make it for this machine, given its commitments.
    pub(crate) fn binds(&self, machine: &Machine) -> bool {
        self.upstream.pre_hash == own_pre_hash(machine, &self.commitments)
    }

    pub fn encode(&self) -> Vec<u8> {
        let json = serde_json::to_string(&Versioned::new(FORMAT, self.describe()));
        (json.expect("every key is a string") + "\n").into_bytes()
    }

    /// Whether the file says this key, in whatever spelling.
    pub(crate) fn is_in(&self, file: &[u8]) -> bool {
        files::parse_versioned(file, FORMAT).is_ok_and(|said: Description| said == self.describe())
    }

    fn describe(&self) -> Description {
        let entries = self.names.iter().zip(&self.commitments).filter_map(|(name, commitment)| {
            let Commitment { log_height, roots } = commitment.as_ref()?;
            let roots = roots.iter().map(words).collect();
            Some(Entry { chip: name.clone(), log_height: *log_height, roots })
        });
        Description {
            pre_hash: words(&self.upstream.pre_hash),
            commitments: entries.collect(),
            start_pc: self.start.map(|start| start.pc.as_canonical_u32()),
            memory_root: self.start.map(|start| words(&start.memory_root)),
        }
    }

    pub fn decode(bytes: &[u8], machine: &Machine) -> anyhow::Result<Self> {
        let description: Description = files::parse_versioned(bytes, FORMAT)?;
        let start = match description.start_pc.zip(description.memory_root) {
            Some((pc, root)) => Some(Start { pc: element(pc)?, memory_root: digest(&root)? }),
            None => None,
        };
        ensure!(
            start.is_some() == machine.chained,
            "startPc and memoryRoot go with the chain openvm-segments, and only with it"
        );
        let (params, mut inner) = (machine.params(), machine.upstream.clone());
        let mut commitments = vec![None; machine.names.len()];
        for Entry { chip, log_height, roots } in description.commitments {
            let (id, air) = machine.chip(&chip)?;
            let parts = fixed_widths(&air.params.width).count();
            ensure!(commitments[id].is_none(), "it lists {chip} twice");
            ensure!(roots.len() == parts, "it has {} roots for {chip}, not {parts}", roots.len());
            ensure!(log_height <= params.log_stacked_height(), "{chip} is too tall to stack");
            let roots = roots.iter().map(digest).collect::<anyhow::Result<Vec<_>>>()?;
            inner.per_air[id].preprocessed_data = air.params.width.preprocessed.map(|width| {
                let per_column = 1 << (params.log_stacked_height() - log_height.max(params.l_skip));
                VerifierSinglePreprocessedData {
                    commit: roots[0],
                    hypercube_dim: log_height as isize - params.l_skip as isize,
                    stacking_width: width.div_ceil(per_column),
                }
            });
            commitments[id] = Some(Commitment { log_height, roots });
        }
        let upstream = VerifyingKey { inner, pre_hash: digest(&description.pre_hash)? };
        Ok(Self { upstream, start, names: machine.names.clone(), commitments })
    }

    /// The figure of OpenVM's calculator, rounded down. It panics without a constraint, two stacked
    /// columns and a round of GKR, so a key that lacks one is judged as if it had it.
    pub fn security_bits(&self) -> usize {
        let mut key = self.upstream.clone();
        for air in &mut key.inner.per_air {
            let constraints = &mut air.symbolic_constraints.constraints.constraint_idx;
            constraints.resize(constraints.len().max(1), 0);
        }
        let params = &mut key.inner.params;
        params.w_stack = params.w_stack.max(2);
        if params.l_skip == 0 {
            (params.l_skip, params.n_stack) = (1, params.n_stack - 1);
        }
        SoundnessCalculator::calculate_from_vk(&key).total_bits as usize
    }

    /// The roots of a chip's cached parts, if the key binds them.
    pub fn cached_roots(&self, chip: usize) -> Option<&[Digest]> {
        let roots = &self.commitments.get(chip)?.as_ref()?.roots;
        roots.get(roots.len().checked_sub(self.upstream.inner.per_air[chip].num_cached_mains())?..)
    }

    /// Runs OpenVM's verifier on one shard, and compares the cached roots, which it takes on trust.
    pub fn verify(&self, proof: &Proof) -> anyhow::Result<()> {
        let engine = CpuEngine::new(self.upstream.inner.params.clone());
        attempt(|| engine.verify(&self.upstream, proof)).map_err(anyhow::Error::msg)?;
        for (id, air) in self.upstream.inner.per_air.iter().enumerate() {
            let has_fixed_parts = fixed_widths(&air.params.width).next().is_some();
            if let Some(claim) = proof.trace_vdata[id].as_ref().filter(|_| has_fixed_parts) {
                let name = &self.names[id];
                let commitment = (self.commitments[id].as_ref())
                    .with_context(|| format!("the key has no commitment for {name}"))?;
                ensure!(
                    claim.log_height == commitment.log_height
                        && self.cached_roots(id) == Some(&claim.cached_commitments),
                    "its cached columns of {name} are not the key's"
                );
            }
        }
        Ok(())
    }
}

/// Hashes the machine's digest, and then each commitment's height and root.
fn own_pre_hash(machine: &Machine, commitments: &[Option<Commitment>]) -> Digest {
    let mut words: Vec<_> = machine.file.digest().bytes().map(F::from_u8).collect();
    for Commitment { log_height, roots } in commitments.iter().flatten() {
        words.push(F::from_usize(*log_height));
        words.extend(roots.concat());
    }
    Config::default_from_params(machine.params().clone()).hasher().hash_slice(&words)
}

pub fn words(digest: &Digest) -> Words {
    digest.map(|value| value.as_canonical_u32())
}

pub fn digest(words: &Words) -> anyhow::Result<Digest> {
    let mut digest = Digest::default();
    for (slot, &word) in digest.iter_mut().zip(words) {
        *slot = element(word)?;
    }
    Ok(digest)
}
