//! `verify --machine`: SP1's shard verifier, on the chips of a machine file.

use std::{array, collections::BTreeSet, path::Path};

use anyhow::{anyhow, ensure, Context};
use serde::Deserialize;
use shardspark_bridge::{
    air,
    failure::{attempt, guard, Failure, Result},
    files,
    links::Links,
    machine::MachineFile,
    own::{self, trusted_machine, Trusted, ANCHOR},
    proofs::{self, Claim, Manifest, Statement},
};
use slop_algebra::{AbstractField, Field, PrimeField32};
use slop_matrix::dense::RowMajorMatrix;
use slop_multilinear::{Mle, PaddedMle};
use sp1_hypercube::{
    air::MachineAir,
    prover::{Traces, ZerocheckAir},
    septic_curve::SepticCurve,
    septic_digest::SepticDigest,
    septic_extension::SepticExtension,
    InnerSC, Machine, MachineShape, ShardVerifier, UntrustedConfig, PROOF_MAX_NUM_PVS,
};
use sp1_primitives::{
    fri_params::core_fri_config, poseidon2_hash, SP1ExtensionField, SP1GlobalContext,
};

use super::folder::{ensure_key, read_proof, statement};
use crate::{
    machine::{
        dag_air::{self, DagAir},
        Parameters,
    },
    sp1::{self, Key, Proof, Prover, F},
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Description {
    chain: String,
    links: Option<Links>,
    parameters: Parameters,
    public_values: PublicValues,
    chips: Vec<dag_air::Description>,
    clusters: Vec<BTreeSet<String>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PublicValues {
    count: usize,
    used: usize,
    longest_tuple: usize,
    air: NamedAir,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct NamedAir {
    #[serde(flatten)]
    rules: air::Air,
    #[serde(default)]
    public_value_names: Vec<String>,
}

struct Verifier {
    upstream: ShardVerifier<SP1GlobalContext, InnerSC<DagAir>>,
    required: Vec<String>,
}

pub fn run(file: &Path, key_file: Option<&Path>, folder: &Path) -> Result<Statement> {
    let Trusted { machine, path, own_names } = trusted_machine(file, folder, |machine| {
        Ok(Description::parse(machine)?.parameters.are_core_or_shorter())
    })?;
    let unreadable = |cause| Failure::unreadable(&path, cause);
    let description = Description::parse(&machine).map_err(unreadable)?;
    let verifier = description.verifier().map_err(unreadable)?;
    let key = match key_file {
        Some(key_file) => {
            let key: Key = sp1::decode(&files::read_small(key_file)?)
                .map_err(|cause| Failure::unreadable(key_file, cause))?;
            if own_names.is_some() && key != own_key(&machine, key.preprocessed_commit) {
                return Err(own::unbound_machine(folder, key_file));
            }
            key
        }
        None if description.has_preprocessed_columns() => return Err(own::key_needed(file)),
        None => {
            let commitment = guard(|| anchor_commitment(&description.parameters));
            own_key(&machine, commitment.map_err(|cause| Failure::unreadable(&path, cause))?)
        }
    };
    let manifest = Manifest::load_for(folder, &machine)?;
    ensure_key(folder, &manifest, &key, key_file.unwrap_or(file))?;
    proofs::ensure_no_output(folder)?;

    let PublicValues { used, air, .. } = description.public_values;
    let names = own_names.unwrap_or(air.public_value_names);
    let shown = (0..manifest.shards.len()).map(|shard| {
        let proof = read_proof(folder, &manifest, shard)?;
        (verifier.check(&key, &proof))
            .map_err(|cause| Failure::rejected(&proofs::shard_path(folder, shard), cause))?;
        let values = proof.public_values[..used].iter().map(F::as_canonical_u32);
        Ok(proofs::PublicValues::new(&names, values))
    });
    let shown = shown.collect::<Result<Vec<_>>>()?;
    if let Some(links) = &description.links {
        links.check(&shown).map_err(|cause| Failure::rejected(folder, cause))?;
    }
    let claim = Claim::Shards(shown);
    Ok(statement(manifest.shards.len(), &key, &description.parameters, claim))
}

/// The key that `import` makes. Its initial sum is the hash of the machine's digest, then zeros.
fn own_key(machine: &MachineFile, preprocessed_commit: [F; 8]) -> Key {
    let hash = poseidon2_hash(machine.digest().bytes().map(F::from_canonical_u8).collect());
    let mut words = hash.into_iter();
    let mut coordinate = || SepticExtension(array::from_fn(|_| words.next().unwrap_or_default()));
    let sum = SepticCurve { x: coordinate(), y: coordinate() };
    Key {
        pc_start: [F::zero(); 3],
        initial_global_cumulative_sum: SepticDigest(sum),
        preprocessed_commit,
        untrusted_config: UntrustedConfig::zero(),
    }
}

/// SP1's commitment to a table of one zero, which reads nothing of the machine but its parameters.
fn anchor_commitment(parameters: &Parameters) -> [F; 8] {
    let no_chips = sp1::Machine::new(Vec::new(), 0, MachineShape::new(Vec::new()));
    let cell = Mle::from(RowMajorMatrix::new_col(vec![F::zero()]));
    let table = PaddedMle::padded_with_zeros(cell.into(), parameters.max_log_rows as u32);
    let (_, key) = Prover::new(shard_verifier(parameters, no_chips))
        .setup_from_preprocessed_data_and_traces(
            [F::zero(); 3],
            SepticDigest::zero(),
            Traces { named_traces: [(ANCHOR.to_owned(), table)].into() },
            UntrustedConfig::zero(),
        );
    key.preprocessed_commit
}

fn shard_verifier<A: ZerocheckAir<F, SP1ExtensionField>>(
    parameters: &Parameters,
    machine: Machine<F, A>,
) -> ShardVerifier<SP1GlobalContext, InnerSC<A>> {
    let Parameters { max_log_rows, log_stacking_height, .. } = *parameters;
    let mut fri = core_fri_config();
    fri.log_blowup = parameters.log_blowup;
    fri.num_queries = parameters.queries;
    fri.proof_of_work_bits = parameters.query_grinding_bits;
    ShardVerifier::from_basefold_parameters(fri, log_stacking_height, max_log_rows, machine)
}

impl Description {
    fn parse(machine: &MachineFile) -> anyhow::Result<Self> {
        machine.parse_for("sp1")
    }

    /// Besides the anchor's, whose cell is known.
    fn has_preprocessed_columns(&self) -> bool {
        self.chips.iter().any(|chip| chip.preprocessed_width > 0 && chip.name != ANCHOR)
    }

    fn verifier(&self) -> anyhow::Result<Verifier> {
        self.ensure_supported()?;
        let upstream = shard_verifier(&self.parameters, self.machine()?);
        let required = self.chips.iter().filter(|chip| chip.required).map(|chip| chip.name.clone());
        Ok(Verifier { upstream, required: required.collect() })
    }

    /// SP1 has these compiled in.
    fn ensure_supported(&self) -> anyhow::Result<()> {
        ensure!(self.chain == "none", "it has rules across shards, which only --elf checks");
        let PublicValues { count, used, longest_tuple, air } = &self.public_values;
        ensure!(
            *count == PROOF_MAX_NUM_PVS && used <= count,
            "SP1's verifier takes {PROOF_MAX_NUM_PVS} public values"
        );
        ensure!(
            *longest_tuple == 0 && air.rules.constraints.is_empty() && air.rules.lookups.is_empty(),
            "its public values have rules of their own"
        );
        ensure!(
            self.parameters.have_fixed_grinding(),
            "its grinding for lookups or for batching is not SP1's"
        );
        Ok(())
    }

    fn machine(&self) -> anyhow::Result<Machine<F, DagAir>> {
        ensure!(
            self.chips.is_sorted_by(|a, b| a.name < b.name),
            "its chips are repeated or are not sorted by name"
        );
        let chips = self.chips.iter().map(|chip| {
            chip.to_upstream().map_err(|cause| anyhow!("in the chip {:?}, {cause}", chip.name))
        });
        let chips = chips.collect::<anyhow::Result<Vec<_>>>()?;
        let members = |names: &BTreeSet<String>| {
            chips.iter().filter(|chip| names.contains(chip.name())).cloned().collect()
        };
        let shape = MachineShape::new(self.clusters.iter().map(members).collect());
        Ok(Machine::new(chips, self.public_values.used, shape))
    }
}

impl Verifier {
    /// SP1 lets any chip be empty, so the required ones are checked here.
    fn check(&self, key: &Key, proof: &Proof) -> anyhow::Result<()> {
        let mut challenger = self.upstream.challenger();
        key.observe_into(&mut challenger);
        attempt(|| self.upstream.verify_shard(key, proof, &mut challenger))
            .map_err(anyhow::Error::msg)?;
        for name in &self.required {
            (proof.opened_values.chips.get(name))
                .filter(|chip| !chip.degree.iter().all(Field::is_zero))
                .with_context(|| {
                    format!("it has no rows of the chip {name:?}, which is required")
                })?;
        }
        Ok(())
    }
}
