//! A program in OpenVM's RV32IM machine, at the parameters of an application.

use std::{ops::RangeInclusive, path::Path};

use openvm_circuit::{
    arch::{
        execution_mode::metered::segment_ctx::DEFAULT_MAX_MEMORY,
        hasher::poseidon2::vm_poseidon2_hasher, instructions::exe::VmExe, ExecutorInventory,
        SystemConfig, VirtualMachine, VmCircuitConfig, VmExecutionConfig, VmState,
        CONNECTOR_AIR_ID, MERKLE_AIR_ID, PROGRAM_AIR_ID,
    },
    system::memory::{merkle::MerkleTree, CHUNK},
};
use openvm_rv32im_circuit::{Rv32ImConfig, Rv32ImCpuBuilder};
use openvm_stark_backend::{
    p3_field::PrimeCharacteristicRing, prover::DeviceDataTransporter, StarkEngine,
};
use openvm_stark_sdk::config::{app_params_with_100_bits_security, MAX_APP_LOG_STACKED_HEIGHT};
use shardspark_bridge::{batch::SetupFiles, files};
use shardspark_openvm::{
    Commitment, Config, CpuEngine, Failure, Key, Machine, Names, ProvingKey, Result, Setup, Start,
    F,
};

use crate::guest::Guest;

/// Names the release that `Cargo.toml` pins.
pub const MACHINE_NAME: &str = "OpenVM 2.0.2 RV32IM";

/// The range table of multiplication has 2^19 rows in every segment.
pub const LOG_STACKING_HEIGHTS: RangeInclusive<usize> = 19..=MAX_APP_LOG_STACKED_HEIGHT;

/// In the order in which the RV32IM configuration makes them.
const BUSES: [&str; 8] = [
    "Execution",
    "Memory",
    "Program",
    "VariableRange",
    "Merkle",
    "Compression",
    "Bitwise",
    "RangeTuple",
];

/// The fields of OpenVM's `VmConnectorPvs`.
const CONNECTOR_VALUES: [&str; 4] = ["initial_pc", "final_pc", "exit_code", "is_terminate"];

const OPENVM_S_OWN: &str = "the RV32IM configuration is OpenVM's own";

pub type Executors = ExecutorInventory<<Rv32ImConfig as VmExecutionConfig<F>>::Executor>;

/// What the user chooses of the segments, with their own names for those choices.
pub struct Sizes {
    pub log_stacking_height: usize,
    pub height_option: &'static str,
    /// A segment ends when OpenVM expects its proof to take so many bytes.
    pub segment_memory: usize,
    pub memory_option: &'static str,
}

impl Sizes {
    pub fn of_commands(log_stacking_height: usize, segment_memory: usize) -> Self {
        let (height_option, memory_option) = ("--log-stacking-height", "--segment-memory");
        Self { log_stacking_height, height_option, segment_memory, memory_option }
    }
}

/// It is quick to make, since only [`setup`](Self::setup) and [`key`](Self::key) commit to it.
pub struct Program {
    pub guest: Guest,
    pub executable: VmExe<F>,
    pub sizes: Sizes,
    pub executors: Executors,
    pub proving_key: ProvingKey,
    pub machine: Machine,
    config: Rv32ImConfig,
}

impl Program {
    /// For a verifier, which cuts no segments.
    pub fn load(elf: &Path, log_stacking_height: usize) -> Result<Self> {
        let sizes = Sizes::of_commands(log_stacking_height, DEFAULT_MAX_MEMORY);
        Self::new(elf, files::read(elf)?, sizes)
    }

    pub fn new(name: &Path, elf: Vec<u8>, sizes: Sizes) -> Result<Self> {
        let (guest, executable) = Guest::new(name, elf)?;
        let Sizes { log_stacking_height, height_option, .. } = sizes;
        let rows = executable.program.num_defined_instructions();
        if rows > 1 << log_stacking_height {
            return Err(Failure::Input(format!(
                "{} has {rows} instructions, over 2^{log_stacking_height}. Raise {height_option}.",
                name.display()
            )));
        }
        let mut config = Rv32ImConfig::default();
        config.rv32i.system.segmentation_max_memory = sizes.segment_memory;
        let executors = VmExecutionConfig::<F>::create_executors(&config).expect(OPENVM_S_OWN);
        let proving_key = keygen(log_stacking_height);
        let machine = Machine::new(MACHINE_NAME, &proving_key, true, &names(&config));
        Ok(Self { guest, executable, sizes, executors, proving_key, machine, config })
    }

    pub fn system(&self) -> &SystemConfig {
        &self.config.rv32i.system
    }

    pub fn first_state(&self, inputs: &[Vec<u8>]) -> VmState<F> {
        let inputs = Vec::from_iter(inputs.iter().map(|bytes| elements(bytes)));
        let VmExe { init_memory, pc_start, .. } = &self.executable;
        VmState::initial(self.system(), init_memory, *pc_start, inputs)
    }

    /// Its chips count lookups, so one that has failed in a segment would spoil the next.
    pub fn fresh_vm(&self) -> VirtualMachine<CpuEngine, Rv32ImCpuBuilder> {
        let engine = CpuEngine::new(self.proving_key.params.clone());
        let key = engine.device().transport_pk_to_device(&self.proving_key);
        VirtualMachine::new(engine, Rv32ImCpuBuilder, self.config.clone(), key).expect(OPENVM_S_OWN)
    }

    /// Of the table of instructions.
    pub fn rows(&self) -> usize {
        self.executable.program.num_defined_instructions().next_power_of_two()
    }

    pub fn setup(&self) -> SetupFiles {
        let (start, names) = (Some(self.start()), names(&self.config));
        let mut setup = Setup::new(MACHINE_NAME, &self.proving_key, start, &names);
        let instructions = self.fresh_vm().commit_program_on_device(&self.executable.program);
        setup.keep_cached(PROGRAM_AIR_ID, vec![instructions]).expect(OPENVM_S_OWN);
        setup.into_files()
    }

    pub fn key(&self) -> Key {
        let root = self.fresh_vm().commit_program_on_device(&self.executable.program).commitment;
        let instructions =
            Commitment { log_height: self.rows().ilog2() as usize, roots: vec![root] };
        let cached = |chip| (chip == PROGRAM_AIR_ID).then(|| instructions.clone());
        Key::new(&self.machine, &self.proving_key, Some(self.start()), cached)
    }

    fn start(&self) -> Start {
        let memory_root = memory_tree(&self.first_state(&[]), self.system()).root();
        Start { pc: F::from_u32(self.executable.pc_start), memory_root }
    }
}

pub fn keygen(log_stacking_height: usize) -> ProvingKey {
    let engine = CpuEngine::new(app_params_with_100_bits_security(log_stacking_height));
    let airs = VmCircuitConfig::<Config>::create_airs(&Rv32ImConfig::default());
    airs.expect(OPENVM_S_OWN).keygen(engine.config())
}

pub fn memory_tree(state: &VmState<F>, system: &SystemConfig) -> MerkleTree<F, CHUNK> {
    let dimensions = system.memory_config.memory_dimensions();
    MerkleTree::from_memory(&state.memory.memory, &dimensions, &vm_poseidon2_hasher())
}

pub fn elements(bytes: &[u8]) -> Vec<F> {
    bytes.iter().copied().map(F::from_u8).collect()
}

fn names(config: &Rv32ImConfig) -> Names {
    let airs = VmCircuitConfig::<Config>::create_airs(config).expect(OPENVM_S_OWN);
    let columns: Vec<_> = airs.into_airs().map(|air| air.columns()).collect();
    let root = |which| (0..CHUNK).map(move |i| format!("{which}_root[{i}]"));
    let mut public_values = vec![Vec::new(); columns.len()];
    public_values[CONNECTOR_AIR_ID] = CONNECTOR_VALUES.map(String::from).to_vec();
    public_values[MERKLE_AIR_ID] = root("initial").chain(root("final")).collect();
    Names { columns, public_values, buses: &BUSES }
}
