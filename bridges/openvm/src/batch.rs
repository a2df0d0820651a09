//! From a batch to the proving key and contexts of any of OpenVM's provers.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{anyhow, ensure, Context as _};
use openvm_stark_backend::{
    keygen::types::StarkProvingKey,
    p3_field::{PrimeCharacteristicRing, PrimeField32},
    prover::{
        stacked_pcs::{stacked_commit, StackedPcsData},
        AirProvingContext, ColMajorMatrix, CommittedTraceData, DeviceDataTransporter,
        DeviceMultiStarkProvingKey, ProverBackend, ProvingContext, TraceCommitter,
    },
    StarkEngine, StarkProtocolConfig,
};
use shardspark_bridge::{
    batch::{self, Index},
    files,
    table::{Shape, Table},
    trace::{Rules, Trace},
};

use crate::{chip::fixed_widths, Config, Digest, Failure, Key, Machine, ProvingKey, Result, F};

const OTHER_COLUMNS: &str = "the key commits to other columns";

pub struct Batch {
    pub machine: Machine,
    pub key: Key,
    pub key_file: Vec<u8>,
    folder: PathBuf,
    index: Index,
}

/// The cached parts of each chip, committed on a prover's device.
pub struct Cached<B: ProverBackend>(Vec<Vec<CommittedTraceData<B>>>);

/// A preprocessed or cached part, with the root that the key gives it.
type Part = (ColMajorMatrix<F>, Digest);

/// A shard's common main columns and public values, on the host.
pub struct Shard {
    pub cells: usize,
    /// In chip order.
    chips: Vec<(usize, ColMajorMatrix<F>, Vec<F>)>,
}

impl Batch {
    pub fn open(folder: &Path) -> Result<Self> {
        let index = Index::load(folder)?;
        let machine_path = folder.join(files::MACHINE);
        let machine = Machine::load(&machine_path)?;
        if machine.file.digest() != index.setup.machine {
            return Err(Failure::unreadable(&machine_path, batch::UNLISTED));
        }
        let key_file = index.read_key(folder)?;
        let key = Key::decode(&key_file, &machine)
            .map_err(|cause| Failure::unreadable(&folder.join(files::KEY), cause))?;
        Ok(Self { machine, key, key_file, folder: folder.to_owned(), index })
    }

    pub fn shard_count(&self) -> usize {
        self.index.shards.len()
    }

    pub fn shard(&self, shard: usize) -> Result<Shard> {
        let digest = self.index.shards.get(shard).ok_or_else(|| {
            let (folder, count) = (self.folder.display(), self.shard_count());
            Failure::Input(format!("{folder} has no shard {shard}. Name one below {count}."))
        })?;
        let path = batch::shard_path(&self.folder, shard);
        let trace = Trace::load(&path, digest, &self.machine)?;
        self.unpack(&trace).map_err(|cause| Failure::unreadable(&path, cause))
    }

    /// The engine must have the machine's parameters, here and in [`cached`](Self::cached).
    pub fn proving_key<E: StarkEngine<SC = Config>>(
        &self,
        engine: &E,
    ) -> Result<DeviceMultiStarkProvingKey<E::PB>> {
        let inner = &self.key.upstream.inner;
        let per_air = self.map_chips(|id, parts| {
            let vk = inner.per_air[id].clone();
            let preprocessed = vk.preprocessed_data.as_ref().and(parts.first());
            let preprocessed_data =
                preprocessed.map(|part| commit_on_host(engine.config(), part)).transpose()?;
            Ok(StarkProvingKey { air_name: self.machine.names[id].clone(), vk, preprocessed_data })
        })?;
        Ok(engine.device().transport_pk_to_device(&ProvingKey {
            per_air,
            trace_height_constraints: inner.trace_height_constraints.clone(),
            max_constraint_degree: inner.params.max_constraint_degree,
            params: inner.params.clone(),
            vk_pre_hash: self.key.upstream.pre_hash,
        }))
    }

    pub fn cached<E: StarkEngine<SC = Config>>(&self, engine: &E) -> Result<Cached<E::PB>> {
        let device = engine.device();
        let commit = |(matrix, root): &Part| {
            let trace = device.transport_matrix_to_device(matrix);
            let (commitment, data) = device.commit(&[&trace]).map_err(|e| anyhow!("{e:?}"))?;
            ensure!(commitment == *root, OTHER_COLUMNS);
            Ok(CommittedTraceData { commitment, trace, data: Arc::new(data) })
        };
        let by_chip = self.map_chips(|id, parts| {
            let preprocessed = self.key.upstream.inner.per_air[id].preprocessed_data.iter().count();
            parts[preprocessed..].iter().map(commit).collect()
        });
        by_chip.map(Cached)
    }

    /// Gives each chip its parts of `preprocessed.trace`, which are none if it has no table.
    fn map_chips<T>(&self, action: impl Fn(usize, &[Part]) -> anyhow::Result<T>) -> Result<Vec<T>> {
        let path = self.folder.join(batch::PREPROCESSED);
        let trace = Trace::load(&path, &self.index.setup.preprocessed, self)?;
        let mut tables = trace.tables().iter();
        let results = self.key.commitments.iter().enumerate().map(|(id, commitment)| {
            let widths = fixed_widths(&self.machine.upstream.per_air[id].params.width);
            let parts = commitment.as_ref().and_then(|commitment| {
                Some(split(tables.next()?, widths).zip(commitment.roots.clone()).collect())
            });
            action(id, &parts.unwrap_or(Vec::new()))
        });
        results.collect::<anyhow::Result<_>>().map_err(|cause| Failure::unreadable(&path, cause))
    }

    fn unpack(&self, trace: &Trace) -> anyhow::Result<Shard> {
        let mut tables = Vec::new();
        for table in trace.tables() {
            let Shape { name, height, .. } = table.shape();
            let (id, air) = self.machine.chip(name)?;
            let fixed_height = self.key.commitments[id].as_ref().map(|c| 1 << c.log_height);
            ensure!(
                fixed_widths(&air.params.width).count() == 0 || fixed_height == Some(*height),
                "{name} does not have its height in {}",
                batch::PREPROCESSED
            );
            tables.push((id, table, air.params.num_public_values));
        }
        tables.sort_by_key(|(id, ..)| *id);
        let found = trace.public_values().len();
        let expected: usize = tables.iter().map(|(.., count)| count).sum();
        ensure!(found == expected, "it has {found} public values, not {expected}");
        let mut public_values = trace.public_values().iter().map(|&word| F::from_u32(word));
        let chips = tables.into_iter().map(|(id, table, count)| {
            let main =
                ColMajorMatrix::new(table.unpack_columns(F::from_u32), table.shape().width());
            (id, main, public_values.by_ref().take(count).collect())
        });
        Ok(Shard { cells: trace.cells(), chips: chips.collect() })
    }
}

/// The rules of `preprocessed.trace`.
impl Rules for Batch {
    const MODULUS: u32 = F::ORDER_U32;

    fn admit(&self, shapes: &[Shape]) -> anyhow::Result<()> {
        let expected = self.key.commitments.iter().enumerate().filter_map(|(id, commitment)| {
            let width = fixed_widths(&self.machine.upstream.per_air[id].params.width).sum();
            Some((&self.machine.names[id], 1 << commitment.as_ref()?.log_height, width))
        });
        let found = shapes.iter().map(|shape| (&shape.name, shape.height, shape.width()));
        found.eq(expected).then_some(()).context("its tables are not those that the key lists")
    }
}

impl Shard {
    /// Copies the shard to the engine's device. A proof consumes the copy.
    pub fn context<E>(&self, engine: &E, cached: &Cached<E::PB>) -> ProvingContext<E::PB>
    where
        E: StarkEngine<SC = Config>,
        <E::PB as ProverBackend>::Matrix: Clone,
    {
        let per_trace = self.chips.iter().map(|(id, main, public_values)| {
            let main = engine.device().transport_matrix_to_device(main);
            (*id, AirProvingContext::new(cached.0[*id].clone(), main, public_values.clone()))
        });
        ProvingContext::new(per_trace.collect())
    }
}

fn split(
    table: &Table,
    widths: impl Iterator<Item = usize>,
) -> impl Iterator<Item = ColMajorMatrix<F>> {
    let mut cells = table.unpack_columns(F::from_u32).into_iter();
    let height = table.shape().height;
    widths
        .map(move |width| ColMajorMatrix::new(cells.by_ref().take(width * height).collect(), width))
}

/// A proving key holds its preprocessed commitments in the host's form.
fn commit_on_host(
    config: &Config,
    (matrix, root): &Part,
) -> anyhow::Result<Arc<StackedPcsData<F, Digest>>> {
    let params = config.params();
    let (l_skip, n_stack, k_whir) = (params.l_skip, params.n_stack, params.k_whir());
    let (commitment, data) =
        stacked_commit(config.hasher(), l_skip, n_stack, params.log_blowup, k_whir, &[matrix])?;
    ensure!(commitment == *root, OTHER_COLUMNS);
    Ok(Arc::new(data))
}
