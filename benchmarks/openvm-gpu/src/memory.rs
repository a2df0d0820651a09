//! OpenVM's pool of device memory, which shows its sizes only as metrics.

use std::sync::{
    atomic::{AtomicUsize, Ordering::Relaxed},
    Arc,
};

use metrics::{
    Counter, Gauge, GaugeFn, Histogram, Key, KeyName, Metadata, Recorder, SharedString, Unit,
};
use openvm_cuda_common::{
    d_buffer::DeviceBuffer, memory_manager::MemTracker, stream::GpuDeviceCtx,
};
use serde::Serialize;
use shardspark_openvm::Result;

use crate::card;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PeakMemory {
    /// What the driver would report as taken if the pool were no larger than it has to be.
    driver_bytes: usize,
    /// The most that OpenVM's allocations came to at one time.
    pub allocated_bytes: usize,
}

/// A gauge that keeps the largest value since it was last taken.
#[derive(Default)]
struct Largest(AtomicUsize);

impl Largest {
    fn take(&self) -> usize {
        self.0.swap(0, Relaxed)
    }
}

impl GaugeFn for Largest {
    fn set(&self, value: f64) {
        self.0.fetch_max(value as usize, Relaxed);
    }

    fn increment(&self, value: f64) {
        self.0.fetch_add(value as usize, Relaxed);
    }

    fn decrement(&self, _: f64) {}
}

#[derive(Clone, Default)]
pub struct Pool {
    /// OpenVM restarts its own peak several times in a proof, and publishes it before each.
    allocated: Arc<Largest>,
    reserved: Arc<Largest>,
}

impl Pool {
    pub fn watch() -> Self {
        let pool = Self::default();
        assert!(metrics::set_global_recorder(pool.clone()).is_ok(), "there is one pool");
        pool
    }

    pub fn reset_peak(&self) {
        self.allocated.take();
    }

    /// The pool never shrinks, so its spare pages are taken out of the driver's figure.
    pub fn peak(&self) -> Result<PeakMemory> {
        let allocated_bytes = self.allocated.take();
        let beside_pool = card::usage()?.taken.saturating_sub(self.reserved());
        Ok(PeakMemory { driver_bytes: beside_pool + allocated_bytes, allocated_bytes })
    }

    /// Leaves one free stretch of half as much again as `bytes`, if the card has that, so that no
    /// proof has to map pages. A tenth of the free memory stays outside, for kernels' own needs.
    pub fn preallocate(&self, bytes: usize, device: &GpuDeviceCtx) -> Result<()> {
        let wanted = (bytes + bytes / 2).min((self.reserved() + card::usage()?.free) / 10 * 9);
        if wanted > self.reserved() {
            drop(DeviceBuffer::<u8>::with_capacity_on(wanted, device));
        }
        Ok(())
    }

    fn reserved(&self) -> usize {
        MemTracker::start("shardspark").emit_metrics();
        self.reserved.take()
    }
}

impl Recorder for Pool {
    fn register_gauge(&self, key: &Key, _: &Metadata<'_>) -> Gauge {
        match key.name() {
            "gpu_mem.local_peak_bytes" => Gauge::from_arc(self.allocated.clone()),
            "gpu_mem.reserved_bytes" => Gauge::from_arc(self.reserved.clone()),
            _ => Gauge::noop(),
        }
    }

    fn register_counter(&self, _: &Key, _: &Metadata<'_>) -> Counter {
        Counter::noop()
    }

    fn register_histogram(&self, _: &Key, _: &Metadata<'_>) -> Histogram {
        Histogram::noop()
    }

    fn describe_counter(&self, _: KeyName, _: Option<Unit>, _: SharedString) {}

    fn describe_gauge(&self, _: KeyName, _: Option<Unit>, _: SharedString) {}

    fn describe_histogram(&self, _: KeyName, _: Option<Unit>, _: SharedString) {}
}
