//! The calls of the CUDA runtime that sp1-gpu does not wrap.

use std::{ffi::c_void, ptr};

use anyhow::{ensure, Result};
use serde::Serialize;
use sp1_gpu_cudart::cuda_memory_info;

/// `cudaMemPoolAttrUsedMemHigh`, whose value is a `u64` of bytes.
const USED_HIGH: i32 = 8;

extern "C" {
    fn cudaDeviceSynchronize() -> i32;
    fn cudaDeviceGetDefaultMemPool(pool: *mut *mut c_void, device: i32) -> i32;
    fn cudaMemPoolTrimTo(pool: *mut c_void, bytes_to_keep: usize) -> i32;
    fn cudaMemPoolGetAttribute(pool: *mut c_void, attribute: i32, value: *mut u64) -> i32;
    fn cudaMemPoolSetAttribute(pool: *mut c_void, attribute: i32, value: *mut u64) -> i32;
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PeakMemory {
    /// What the driver reports as taken, the context included.
    driver_bytes: usize,
    /// The most that sp1-gpu's allocations came to at one time.
    allocated_bytes: u64,
}

/// Waits for every stream.
pub fn synchronize() -> Result<()> {
    // SAFETY: the call takes no arguments.
    check(unsafe { cudaDeviceSynchronize() })
}

/// Returns the pool's free memory to the driver, so that earlier work leaves no mark on the peak.
pub fn reset_peak() -> Result<()> {
    synchronize()?;
    let pool = pool()?;
    // SAFETY: the default pool lives as long as the process, and the value has the attribute's type.
    unsafe {
        check(cudaMemPoolTrimTo(pool, 0))?;
        check(cudaMemPoolSetAttribute(pool, USED_HIGH, &mut 0))
    }
}

/// sp1-gpu tells its pool never to shrink, so what the driver reports now is the peak.
pub fn peak() -> Result<PeakMemory> {
    let (free, total) = cuda_memory_info()?;
    let mut allocated_bytes = 0;
    // SAFETY: as in `reset_peak`.
    check(unsafe { cudaMemPoolGetAttribute(pool()?, USED_HIGH, &mut allocated_bytes) })?;
    Ok(PeakMemory { driver_bytes: total - free, allocated_bytes })
}

/// sp1-gpu allocates from the default pool of device 0.
fn pool() -> Result<*mut c_void> {
    let mut pool = ptr::null_mut();
    // SAFETY: the call writes one pointer.
    check(unsafe { cudaDeviceGetDefaultMemPool(&mut pool, 0) })?;
    Ok(pool)
}

fn check(status: i32) -> Result<()> {
    ensure!(status == 0, "CUDA failed with error {status}");
    Ok(())
}
