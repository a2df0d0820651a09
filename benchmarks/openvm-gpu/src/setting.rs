//! The switches with which OpenVM trades device memory for time.

use openvm_cuda_backend::GpuProverConfig;
use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Setting {
    cache_stacked_matrix: bool,
    cache_rs_code_matrix: bool,
    zerocheck_save_memory: bool,
}

impl Setting {
    pub const HEAVIEST: Self = Self {
        cache_stacked_matrix: true,
        cache_rs_code_matrix: true,
        zerocheck_save_memory: false,
    };

    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|bits| Self {
            cache_stacked_matrix: bits & 4 != 0,
            cache_rs_code_matrix: bits & 2 != 0,
            zerocheck_save_memory: bits & 1 == 0,
        })
    }

    /// Saving memory limits the zerocheck to what the lookups took. With no lookups that is
    /// nothing, and its first round runs as one block, so OpenVM's Keccak example turns it off.
    pub fn suited(self, has_lookups: bool) -> Self {
        Self { zerocheck_save_memory: self.zerocheck_save_memory && has_lookups, ..self }
    }
}

impl From<GpuProverConfig> for Setting {
    fn from(config: GpuProverConfig) -> Self {
        let GpuProverConfig { cache_stacked_matrix, cache_rs_code_matrix, zerocheck_save_memory } =
            config;
        Self { cache_stacked_matrix, cache_rs_code_matrix, zerocheck_save_memory }
    }
}

impl From<Setting> for GpuProverConfig {
    fn from(setting: Setting) -> Self {
        let Setting { cache_stacked_matrix, cache_rs_code_matrix, zerocheck_save_memory } = setting;
        Self { cache_stacked_matrix, cache_rs_code_matrix, zerocheck_save_memory }
    }
}
