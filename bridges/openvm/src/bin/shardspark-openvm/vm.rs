//! The virtual machine of a configuration, whatever program it runs.

use std::ops::RangeInclusive;

use openvm_circuit::{
    arch::{VmCircuitConfig, CONNECTOR_AIR_ID, MERKLE_AIR_ID},
    system::memory::CHUNK,
};
use openvm_sdk_config::SdkVmConfig;
use openvm_stark_backend::StarkEngine;
use openvm_stark_sdk::config::{app_params_with_100_bits_security, MAX_APP_LOG_STACKED_HEIGHT};
use shardspark_openvm::{Config, CpuEngine, Machine, Names, ProvingKey};

use crate::configuration::tables;

/// Names the release that `Cargo.toml` pins. The names of all its machines start so.
pub const MACHINE_NAME: &str = "OpenVM 2.0.2 RV32IM";

/// The range table of multiplication has at least 2^19 rows in every segment.
pub const LOG_STACKING_HEIGHTS: RangeInclusive<usize> = 19..=MAX_APP_LOG_STACKED_HEIGHT;

pub const CHECKED: &str = "the configuration was checked";

/// The fields of OpenVM's `VmConnectorPvs`.
const CONNECTOR_VALUES: [&str; 4] = ["initial_pc", "final_pc", "exit_code", "is_terminate"];

/// As `cargo openvm keygen` makes the key.
pub fn keygen(config: &SdkVmConfig, log_stacking_height: usize) -> (ProvingKey, Machine) {
    let engine = CpuEngine::new(app_params_with_100_bits_security(log_stacking_height));
    let airs = VmCircuitConfig::<Config>::create_airs(config);
    let key = airs.expect(CHECKED).keygen(engine.config());
    let machine = Machine::new(&machine_name(config), &key, true, &names(config));
    (key, machine)
}

/// It tells how the chips differ from those of the default machine. Pairings have no chip.
pub fn machine_name(config: &SdkVmConfig) -> String {
    let differing = tables(config).into_iter().zip(tables(&SdkVmConfig::riscv32()));
    let differing = differing.filter(|(own, usual)| own != usual && own.0 != "pairing");
    differing.fold(MACHINE_NAME.to_owned(), |name, ((table, is_present), _)| {
        format!("{name} {}{table}", if is_present { '+' } else { '-' })
    })
}

pub fn names(config: &SdkVmConfig) -> Names {
    let airs = VmCircuitConfig::<Config>::create_airs(config).expect(CHECKED);
    let columns: Vec<_> = airs.into_airs().map(|air| air.columns()).collect();
    let root = |which| (0..CHUNK).map(move |i| format!("{which}_root[{i}]"));
    let mut public_values = vec![Vec::new(); columns.len()];
    public_values[CONNECTOR_AIR_ID] = CONNECTOR_VALUES.map(String::from).to_vec();
    public_values[MERKLE_AIR_ID] = root("initial").chain(root("final")).collect();
    Names { columns, public_values, buses: buses(config) }
}

/// In the order in which the SDK makes them.
fn buses(config: &SdkVmConfig) -> Vec<&'static str> {
    let mut buses =
        vec!["Execution", "Memory", "Program", "VariableRange", "Merkle", "Compression", "Bitwise"];
    buses.extend(config.keccak.map(|_| "KeccakState"));
    buses.extend(config.sha2.iter().flat_map(|_| ["Sha2Block", "Sha2Chain"]));
    buses.push("RangeTuple");
    buses
}
