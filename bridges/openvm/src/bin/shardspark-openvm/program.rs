//! A program in the virtual machine of its configuration, at the parameters of an application.

use std::{
    path::{Path, PathBuf},
    sync::OnceLock,
};

use clap::Args;
use openvm_circuit::arch::{
    execution_mode::metered::segment_ctx::DEFAULT_MAX_MEMORY, instructions::exe::VmExe,
    ExecutorInventory, SystemConfig, VirtualMachine, VmExecutionConfig, VmState, PROGRAM_AIR_ID,
};
use openvm_sdk_config::{SdkVmConfig, SdkVmCpuBuilder};
use openvm_stark_backend::{
    p3_field::PrimeCharacteristicRing, prover::DeviceDataTransporter, StarkEngine,
};
use shardspark_bridge::{batch::SetupFiles, files};
use shardspark_openvm::{
    Commitment, CpuEngine, Failure, Key, Machine, ProvingKey, Result, Setup, Start, F,
};

use crate::{
    configuration::Configuration,
    guest::Guest,
    memory::Image,
    vm::{ensure_readable, keygen, names, CHECKED, LOG_STACKING_HEIGHTS},
};

pub type Executors = ExecutorInventory<<SdkVmConfig as VmExecutionConfig<F>>::Executor>;

#[derive(Args)]
pub struct Source {
    /// The program, a 32-bit RISC-V ELF file or a .vmexe
    #[arg(long, value_name = "FILE")]
    pub elf: PathBuf,
    /// The program's openvm.toml, if it uses extensions
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl Source {
    pub fn configuration(&self) -> Result<Configuration> {
        Configuration::read(self.config.as_deref())
    }
}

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

    /// A height that the configuration states takes the place of the default.
    fn fitted(mut self, configuration: &Configuration) -> Result<Self> {
        let Some(file) = configuration.name.as_deref().map(Path::display) else { return Ok(self) };
        if let Some(stated) = configuration.log_stacking_height {
            if ![stated, *LOG_STACKING_HEIGHTS.end()].contains(&self.log_stacking_height) {
                return Err(Failure::Input(format!(
                    "The system_params of {file} stack 2^{stated} rows, and {} is {}. Remove one \
                     of the two.",
                    self.height_option, self.log_stacking_height
                )));
            }
            (self.log_stacking_height, self.height_option) = (stated, "n_stack of system_params");
        }
        let least = configuration.least_height();
        if self.log_stacking_height < least {
            return Err(Failure::Input(format!(
                "The machine of {file} has a range table of 2^{least} rows, over 2^{}. Raise {}.",
                self.log_stacking_height, self.height_option
            )));
        }
        Ok(self)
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
    pub config: SdkVmConfig,
    image: OnceLock<Image>,
}

impl Program {
    /// For a verifier, which cuts no segments.
    pub fn load(
        elf: &Path,
        configuration: Configuration,
        log_stacking_height: usize,
    ) -> Result<Self> {
        let sizes = Sizes::of_commands(log_stacking_height, DEFAULT_MAX_MEMORY);
        Self::new(elf, files::read(elf)?, configuration, sizes)
    }

    /// `file` is an ELF file or a `.vmexe`.
    pub fn new(
        name: &Path,
        file: Vec<u8>,
        configuration: Configuration,
        sizes: Sizes,
    ) -> Result<Self> {
        let sizes = sizes.fitted(&configuration)?;
        let executors = VmExecutionConfig::<F>::create_executors(&configuration.vm).expect(CHECKED);
        let (guest, executable) = Guest::new(name, file, &configuration, &executors)?;
        let Sizes { log_stacking_height, height_option, .. } = sizes;
        let rows = executable.program.num_defined_instructions();
        if rows > 1 << log_stacking_height {
            return Err(Failure::Input(format!(
                "{} has {rows} instructions, over 2^{log_stacking_height}. Raise {height_option}.",
                name.display()
            )));
        }
        let mut config = configuration.vm;
        config.system.config.segmentation_max_memory = sizes.segment_memory;
        let (proving_key, machine) = keygen(&config, log_stacking_height);
        ensure_readable(&proving_key, configuration.name.as_deref().unwrap_or(name))?;
        Ok(Self {
            guest,
            executable,
            sizes,
            executors,
            proving_key,
            machine,
            config,
            image: OnceLock::new(),
        })
    }

    pub fn system(&self) -> &SystemConfig {
        &self.config.system.config
    }

    pub fn first_state(&self, inputs: &[Vec<u8>]) -> VmState<F> {
        let inputs = Vec::from_iter(inputs.iter().map(|bytes| elements(bytes)));
        let mut state =
            VmState::initial(self.system(), &Default::default(), self.executable.pc_start, inputs);
        self.image().pages.write(&mut state.memory);
        state
    }

    pub fn image(&self) -> &Image {
        self.image.get_or_init(|| Image::of(&self.executable.init_memory))
    }

    /// Its chips count lookups, so one that has failed in a segment would spoil the next.
    pub fn fresh_vm(&self) -> VirtualMachine<CpuEngine, SdkVmCpuBuilder> {
        let engine = CpuEngine::new(self.proving_key.params.clone());
        let key = engine.device().transport_pk_to_device(&self.proving_key);
        VirtualMachine::new(engine, SdkVmCpuBuilder, self.config.clone(), key).expect(CHECKED)
    }

    /// Of the table of instructions.
    pub fn rows(&self) -> usize {
        self.executable.program.num_defined_instructions().next_power_of_two()
    }

    pub fn setup(&self) -> SetupFiles {
        let (start, names) = (Some(self.start()), names(&self.config));
        let mut setup = Setup::new(&self.machine.name, &self.proving_key, start, &names);
        let instructions = self.fresh_vm().commit_program_on_device(&self.executable.program);
        setup.keep_cached(PROGRAM_AIR_ID, vec![instructions]).expect(CHECKED);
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
        Start { pc: F::from_u32(self.executable.pc_start), memory_root: self.image().tree.root() }
    }
}

pub fn elements(bytes: &[u8]) -> Vec<F> {
    bytes.iter().copied().map(F::from_u8).collect()
}
