//! OpenVM's SDK, called as `cargo openvm prove stark` and `cargo openvm verify stark` call it.

use std::{path::Path, time::Instant};

use eyre::{ensure, Result};
use openvm_sdk::{
    config::AggregationSystemParams,
    fs::{read_from_file_json, write_object_to_file, write_to_file_json},
    types::{VerificationBaselineJson, VersionedVmStarkProof},
    Sdk,
};
use openvm_stark_backend::p3_field::PrimeField32;
use serde_json::{json, to_value};

use crate::task::Task;

const PROOF: &str = "stark.proof";
const BASELINE: &str = "baseline.json";
const KEY: &str = "internal_recursive.vk";

pub struct Peer {
    pub config: String,
    sdk: Sdk,
    key_seconds: f64,
}

impl Peer {
    pub fn new(config: String) -> Result<Self> {
        let start = Instant::now();
        let sdk = Sdk::new(toml::from_str(&config)?, AggregationSystemParams::default())?;
        // The SDK makes its keys at their first use.
        sdk.agg_prover();
        Ok(Self { config, sdk, key_seconds: start.elapsed().as_secs_f64() })
    }

    pub fn perform(&self, number: usize, task: &Task) -> Result<()> {
        let start = Instant::now();
        let exe = self.sdk.convert_to_exe(task.elf_bytes()?)?;
        let mut prover = self.sdk.prover(exe.clone())?;
        let baseline = prover.generate_baseline();
        let program_seconds = start.elapsed().as_secs_f64();

        let stored_baseline = VerificationBaselineJson::from(baseline.clone());
        if let Some(out) = &task.out {
            write_to_file_json(out.join(BASELINE), &stored_baseline)?;
            write_object_to_file(out.join(KEY), self.sdk.agg_vk().as_ref())?;
        }
        if task.runs > 0 {
            let stdin = task.stdin()?;
            let (_, segments) = self.sdk.execute_metered(exe, stdin.clone())?;
            let instructions: u64 = segments.iter().map(|segment| segment.num_insns).sum();
            for run in 0..task.runs {
                let (input, key) = (stdin.clone(), self.sdk.agg_vk().as_ref().clone());
                let start = Instant::now();
                let (proof, _) = prover.prove(input, &[])?;
                let prove_seconds = start.elapsed().as_secs_f64();
                Sdk::verify_proof(key, baseline.clone(), &proof)?;
                let verify_seconds = start.elapsed().as_secs_f64() - prove_seconds;
                let report = json!({
                    "peer": "openvm-sdk 2.0.2",
                    "task": number,
                    "run": run,
                    "instructions": instructions,
                    "segments": segments.len(),
                    "output": hexadecimal(&proof.user_pvs_proof.public_values),
                    "keySeconds": self.key_seconds,
                    "programSeconds": program_seconds,
                    "proveSeconds": prove_seconds,
                    "verifySeconds": verify_seconds,
                });
                println!("{report}");
                if let Some(out) = task.out.as_ref().filter(|_| run + 1 == task.runs) {
                    write_to_file_json(out.join(PROOF), VersionedVmStarkProof::new(proof)?)?;
                }
            }
        }
        if let Some(folder) = &task.judge {
            let output = self.judge(folder, &stored_baseline)?;
            println!("{}", json!({"task": number, "accepted": folder, "output": output}));
        }
        Ok(())
    }

    /// OpenVM's verifier trusts the baseline that it is given, so that must be the SDK's own.
    fn judge(&self, folder: &Path, derived: &VerificationBaselineJson) -> Result<String> {
        let claimed: VerificationBaselineJson = read_from_file_json(folder.join(BASELINE))?;
        let (claimed_json, derived_json) = (to_value(&claimed)?, to_value(derived)?);
        ensure!(
            claimed_json == derived_json,
            "The baseline in {} is {claimed_json}, but the SDK derives {derived_json}",
            folder.display()
        );
        let stored: VersionedVmStarkProof = read_from_file_json(folder.join(PROOF))?;
        let proof = stored.try_into()?;
        Sdk::verify_proof(self.sdk.agg_vk().as_ref().clone(), claimed.into(), &proof)?;
        Ok(hexadecimal(&proof.user_pvs_proof.public_values))
    }
}

fn hexadecimal(bytes: &[openvm_sdk::F]) -> String {
    bytes.iter().map(|byte| format!("{:02x}", byte.as_canonical_u32())).collect()
}
