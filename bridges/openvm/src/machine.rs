//! The machine file of `docs/formats.md`, for the system `openvm`.

use std::{cmp::Reverse, collections::HashSet, iter::repeat, path::Path};

use anyhow::{anyhow, ensure, Context};
use openvm_stark_backend::{
    keygen::types::{LinearConstraint, MultiStarkVerifyingKey0},
    p3_field::PrimeField32,
    SystemParams,
};
use serde::{Deserialize, Serialize};
use shardspark_bridge::{
    links::Links,
    machine::MachineFile,
    own::{trusted_machine, Trusted},
    proofs::PublicValues,
    table::Shape,
    trace::Rules,
};

use crate::{
    chip::{self, AirKey, Chip, Names},
    parameters::Parameters,
    Config, Failure, Proof, ProvingKey, Result, F,
};

const SYSTEM: &str = "openvm";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Description {
    name: String,
    system: String,
    chain: Chain,
    #[serde(skip_serializing)]
    links: Option<Links>,
    parameters: Parameters,
    height_limits: Vec<LinearConstraint>,
    chips: Vec<Chip>,
}

#[derive(Serialize, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
enum Chain {
    None,
    OpenvmSegments,
}

/// All of OpenVM's verifying key that does not depend on preprocessed cells.
pub struct Machine {
    pub file: MachineFile,
    pub name: String,
    pub(crate) chained: bool,
    links: Option<Links>,
    /// Whether this is the lowering of a user's own AIR, at heights that the prover chose.
    pub(crate) lowered: bool,
    pub names: Vec<String>,
    /// By chip.
    public_value_names: Vec<Vec<String>>,
    pub upstream: MultiStarkVerifyingKey0<Config>,
}

impl Machine {
    /// The machine that an [`Exporter`](crate::Exporter) writes for this key.
    pub fn new(name: &str, key: &ProvingKey, chained: bool, labels: &Names) -> Self {
        let type_names: Vec<_> = key.per_air.iter().map(|air| air.air_name.as_str()).collect();
        let names = chip::short_names(&type_names, &labels.chips);
        let chips: Vec<_> = (names.iter().zip(&key.per_air).enumerate())
            .map(|(id, (name, air))| Chip::new(name.clone(), &air.vk, id, labels))
            .collect();
        let public_value_names = chips.iter().map(Chip::public_value_names).collect();
        let file = MachineFile::new(&Description {
            name: name.to_owned(),
            system: SYSTEM.to_owned(),
            chain: if chained { Chain::OpenvmSegments } else { Chain::None },
            links: None,
            parameters: Parameters::new(&key.params),
            height_limits: key.trace_height_constraints.clone(),
            chips,
        });
        let upstream = key.get_vk().inner;
        let name = name.to_owned();
        Self {
            file,
            name,
            chained,
            links: None,
            lowered: false,
            names,
            public_value_names,
            upstream,
        }
    }

    pub fn load(path: &Path) -> Result<Self> {
        Self::parse(MachineFile::load(path)?).map_err(|cause| Failure::unreadable(path, cause))
    }

    /// The machine that a folder of proofs must be for, if the user trusts `file`.
    pub fn trusted(file: &Path, folder: &Path) -> Result<Self> {
        let Trusted { machine, path, own_names } = trusted_machine(file, folder, |machine| {
            machine.parse_for::<Description>(SYSTEM)?.parameters.are_preset()
        })?;
        let mut machine =
            Self::parse(machine).map_err(|cause| Failure::unreadable(&path, cause))?;
        if let Some(own_names) = own_names {
            machine.lowered = true;
            machine.public_value_names.fill(own_names);
        }
        Ok(machine)
    }

    pub fn parse(file: MachineFile) -> anyhow::Result<Self> {
        let Description { name, chain, links, parameters, height_limits, chips, .. } =
            file.parse_for(SYSTEM)?;
        let params = parameters.to_upstream()?;
        let per_air = chips.iter().map(|chip| {
            (chip.to_upstream(params.max_constraint_degree))
                .map_err(|cause| anyhow!("in the chip {}, {cause}", chip.name))
        });
        let per_air = per_air.collect::<anyhow::Result<_>>()?;
        let public_value_names = chips.iter().map(Chip::public_value_names).collect();
        let names: Vec<_> = chips.into_iter().map(|chip| chip.name).collect();
        ensure!(HashSet::<&String>::from_iter(&names).len() == names.len(), "chips share a name");
        ensure!(
            height_limits.iter().all(|limit| limit.coefficients.len() == names.len()),
            "a height limit does not have one coefficient for each chip"
        );
        let upstream =
            MultiStarkVerifyingKey0 { params, per_air, trace_height_constraints: height_limits };
        let chained = chain == Chain::OpenvmSegments;
        Ok(Self { file, name, chained, links, lowered: false, names, public_value_names, upstream })
    }

    pub fn params(&self) -> &SystemParams {
        &self.upstream.params
    }

    /// What each shard shows, if that fits the machine's links. It verifies no proof.
    pub fn public_values(&self, proofs: &[Proof]) -> anyhow::Result<Vec<PublicValues>> {
        let shown = Vec::from_iter(proofs.iter().map(|proof| {
            let by_chip = self.public_value_names.iter().zip(&proof.public_values);
            let names = by_chip.flat_map(|(names, values)| {
                names.iter().cloned().chain(repeat(String::new())).take(values.len())
            });
            let values = proof.public_values.iter().flatten().map(F::as_canonical_u32);
            PublicValues::new(&Vec::from_iter(names), values)
        }));
        if let Some(links) = &self.links {
            links.check(&shown)?;
        }
        Ok(shown)
    }

    pub(crate) fn chip(&self, name: &str) -> anyhow::Result<(usize, &AirKey)> {
        let id = self.names.iter().position(|other| other == name);
        let id = id.with_context(|| format!("the machine has no chip {name}"))?;
        Ok((id, &self.upstream.per_air[id]))
    }

    pub(crate) fn admit_shard<'a>(
        &self,
        shapes: impl Iterator<Item = &'a Shape>,
    ) -> anyhow::Result<()> {
        let params = self.params();
        let log_limit = params.log_stacked_height();
        // OpenVM counts a short table as if it filled the skip domain.
        let mut lifted_heights = vec![0; self.names.len()];
        let (mut order, mut cells) = (Vec::new(), 0);
        for shape in shapes {
            let (name, (id, air)) = (&shape.name, self.chip(&shape.name)?);
            let width = air.params.width.common_main;
            ensure!(shape.width() == width, "{name} has {} columns, not {width}", shape.width());
            ensure!(lifted_heights[id] == 0, "{name} has two tables");
            ensure!(
                shape.height.is_power_of_two() && shape.height <= 1 << log_limit,
                "{name} has {} rows, and needs a power of two up to 2^{log_limit}",
                shape.height
            );
            lifted_heights[id] = shape.height.max(1 << params.l_skip);
            cells += lifted_heights[id] * width;
            order.push((Reverse(shape.height), id));
        }
        ensure!(!order.is_empty(), "it has no table");
        ensure!(order.is_sorted(), "its tables are not by descending height, then in chip order");
        for (id, air) in self.upstream.per_air.iter().enumerate() {
            ensure!(!air.is_required || lifted_heights[id] > 0, "it lacks {}", self.names[id]);
        }
        let (stacked, limit) = (cells.div_ceil(1 << log_limit), params.w_stack);
        ensure!(stacked <= limit, "it fills {stacked} stacked columns, and the limit is {limit}");
        for (index, limit) in self.upstream.trace_height_constraints.iter().enumerate() {
            let terms = limit.coefficients.iter().zip(&lifted_heights);
            let sum: u128 = terms.map(|(&factor, &rows)| u128::from(factor) * rows as u128).sum();
            let threshold = limit.threshold.into();
            ensure!(sum < threshold, "height limit {index} is {threshold}, and it reaches {sum}");
        }
        Ok(())
    }
}

/// The rules of a shard's file.
impl Rules for Machine {
    const MODULUS: u32 = F::ORDER_U32;

    fn admit(&self, shapes: &[Shape]) -> anyhow::Result<()> {
        self.admit_shard(shapes.iter())
    }
}
