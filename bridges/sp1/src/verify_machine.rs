//! `verify --machine`: SP1's shard verifier, on the chips of a machine file.

use std::{collections::BTreeSet, path::Path};

use anyhow::{anyhow, ensure, Context};
use serde::Deserialize;
use shardspark_bridge::{
    air,
    failure::{attempt, Failure, Result},
    files,
    machine::MachineFile,
    own::{trusted_machine, Trusted},
    proofs::{self, Manifest},
};
use slop_algebra::Field;
use sp1_hypercube::{
    air::MachineAir, InnerSC, Machine, MachineShape, ShardVerifier, PROOF_MAX_NUM_PVS,
};
use sp1_primitives::{fri_params::core_fri_config, SP1GlobalContext};

use crate::{
    dag_air::{self, DagAir},
    machine::Parameters,
    sp1::{Key, Proof, F},
    verify,
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Description {
    chain: String,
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
    air: air::Air,
}

struct Verifier {
    upstream: ShardVerifier<SP1GlobalContext, InnerSC<DagAir>>,
    required: Vec<String>,
}

pub fn run(file: &Path, folder: &Path) -> Result<()> {
    let Trusted { machine, path } = trusted_machine(file, folder, |machine| {
        Ok(Description::parse(machine)?.parameters.are_core_or_shorter())
    })?;
    let verifier = (Description::parse(&machine).and_then(Description::into_verifier))
        .map_err(|cause| Failure::unreadable(&path, cause))?;
    let manifest = Manifest::load_for(folder, &machine)?;
    let key: Key = verify::read_listed(&folder.join(files::KEY), &manifest.key)?;
    for (shard, entry) in manifest.shards.iter().enumerate() {
        let path = proofs::shard_path(folder, shard);
        let proof = verify::read_listed(&path, &entry.proof)?;
        verifier.check(&key, &proof).map_err(|cause| Failure::rejected(&path, cause))?;
    }
    verify::report(manifest.shards.len(), &key);
    Ok(())
}

impl Description {
    fn parse(machine: &MachineFile) -> anyhow::Result<Self> {
        machine.parse_for("sp1")
    }

    fn into_verifier(self) -> anyhow::Result<Verifier> {
        self.ensure_supported()?;
        let Parameters { max_log_rows, log_stacking_height, .. } = self.parameters;
        let mut fri = core_fri_config();
        fri.log_blowup = self.parameters.log_blowup;
        fri.num_queries = self.parameters.queries;
        fri.proof_of_work_bits = self.parameters.query_grinding_bits;
        let machine = self.machine()?;
        let upstream = ShardVerifier::from_basefold_parameters(
            fri,
            log_stacking_height,
            max_log_rows,
            machine,
        );
        let required = self.chips.into_iter().filter(|chip| chip.required).map(|chip| chip.name);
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
            *longest_tuple == 0 && air.constraints.is_empty() && air.lookups.is_empty(),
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
