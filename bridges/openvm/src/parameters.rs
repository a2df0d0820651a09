//! The `parameters` of a machine file.

use anyhow::ensure;
use openvm_stark_backend::{
    interaction::LogUpSecurityParameters, p3_field::TwoAdicField, ProximityRegime, SystemParams,
    WhirConfig, WhirProximityStrategy, WhirRoundConfig,
};
use openvm_stark_sdk::config::{
    app_params_with_100_bits_security, leaf_params_with_100_bits_security,
    params_with_100_bits_security, APP_MAX_CONSTRAINT_DEGREE, MAX_APP_LOG_STACKED_HEIGHT,
};
use serde::{Deserialize, Serialize};

use crate::F;

/// Stands for unique decoding in `listSizes`.
const NO_LIST: usize = 0;

/// The highest that an own AIR may have.
const MAX_DEGREE: usize = 8;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Parameters {
    log_skip: usize,
    log_stacking_height: usize,
    max_stacked_width: usize,
    log_blowup: usize,
    max_degree: usize,
    log_folding: usize,
    queries: Vec<usize>,
    list_sizes: Vec<usize>,
    lookup_grinding_bits: usize,
    batch_grinding_bits: usize,
    fold_grinding_bits: usize,
    query_grinding_bits: usize,
    max_lookups: u32,
    log_max_tuple: u32,
}

impl Parameters {
    pub fn new(params: &SystemParams) -> Self {
        let whir = &params.whir;
        let list_size = |round| match whir.proximity.in_round(round) {
            ProximityRegime::UniqueDecoding => NO_LIST,
            ProximityRegime::ListDecoding { m } => m,
        };
        Self {
            log_skip: params.l_skip,
            log_stacking_height: params.log_stacked_height(),
            max_stacked_width: params.w_stack,
            log_blowup: params.log_blowup,
            max_degree: params.max_constraint_degree,
            log_folding: whir.k,
            queries: whir.rounds.iter().map(|round| round.num_queries).collect(),
            list_sizes: (0..whir.rounds.len()).map(list_size).collect(),
            lookup_grinding_bits: params.logup.pow_bits,
            batch_grinding_bits: whir.mu_pow_bits,
            fold_grinding_bits: whir.folding_pow_bits,
            query_grinding_bits: whir.query_phase_pow_bits,
            max_lookups: params.logup.max_interaction_count,
            log_max_tuple: params.logup.log_max_message_length,
        }
    }

    pub fn to_upstream(&self) -> anyhow::Result<SystemParams> {
        let log_height = self.log_stacking_height;
        ensure!(self.log_skip <= log_height, "logSkip is above logStackingHeight");
        ensure!(
            log_height.saturating_add(self.log_blowup) <= F::TWO_ADICITY,
            "logStackingHeight + logBlowup is above {}",
            F::TWO_ADICITY
        );
        ensure!(
            (1..=log_height).contains(&self.queries.len().saturating_mul(self.log_folding)),
            "WHIR's rounds must fold from 1 to logStackingHeight variables"
        );
        Ok(SystemParams {
            l_skip: self.log_skip,
            n_stack: log_height - self.log_skip,
            w_stack: self.max_stacked_width,
            log_blowup: self.log_blowup,
            whir: WhirConfig {
                k: self.log_folding,
                rounds: self.queries.iter().map(|&n| WhirRoundConfig { num_queries: n }).collect(),
                mu_pow_bits: self.batch_grinding_bits,
                query_phase_pow_bits: self.query_grinding_bits,
                folding_pow_bits: self.fold_grinding_bits,
                proximity: self.proximity(),
            },
            logup: LogUpSecurityParameters {
                max_interaction_count: self.max_lookups,
                log_max_message_length: self.log_max_tuple,
                pow_bits: self.lookup_grinding_bits,
            },
            max_constraint_degree: self.max_degree,
        })
    }

    /// Whether these are OpenVM's for applications or, above their degree, for leaves.
    pub fn are_preset(&self) -> anyhow::Result<bool> {
        let params = self.to_upstream()?;
        let (preset, degree) = if self.max_degree <= APP_MAX_CONSTRAINT_DEGREE {
            (
                app_params_with_100_bits_security(MAX_APP_LOG_STACKED_HEIGHT),
                APP_MAX_CONSTRAINT_DEGREE,
            )
        } else {
            (leaf_params_with_100_bits_security(), self.max_degree.min(MAX_DEGREE))
        };
        let fitted = params_with_100_bits_security(
            preset.log_blowup,
            preset.l_skip,
            params.n_stack.min(preset.n_stack),
            preset.w_stack,
            preset.whir.folding_pow_bits,
            preset.whir.mu_pow_bits,
            preset.whir.proximity,
            degree,
            preset.whir.query_phase_pow_bits,
            preset.whir.k,
        );
        Ok(params == fitted)
    }

    /// OpenVM has one list size, from some round on. Only its soundness calculator reads it.
    fn proximity(&self) -> WhirProximityStrategy {
        match self.list_sizes.iter().enumerate().find(|(_, &size)| size != NO_LIST) {
            None => WhirProximityStrategy::UniqueDecoding,
            Some((0, &m)) => WhirProximityStrategy::ListDecoding { m },
            Some((list_start_round, &m)) => {
                WhirProximityStrategy::SplitUniqueList { m, list_start_round }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_presets_are_presets() {
        let app = app_params_with_100_bits_security(11);
        for preset in [app, leaf_params_with_100_bits_security()] {
            assert!(Parameters::new(&preset).are_preset().unwrap());
            let mut weaker = Parameters::new(&preset);
            weaker.queries[0] -= 1;
            assert!(!weaker.are_preset().unwrap());
        }
    }
}
