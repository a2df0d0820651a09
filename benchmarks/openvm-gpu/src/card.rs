//! The calls of CUDA that OpenVM does not wrap.

use std::{
    ffi::{c_char, CStr},
    time::Instant,
};

use openvm_cuda_common::{common::get_device, stream::device_synchronize};
use shardspark_openvm::{Failure, Result};

extern "C" {
    fn cuDeviceGetName(name: *mut c_char, length: i32, device: i32) -> i32;
    fn cudaMemGetInfo(free: *mut usize, total: *mut usize) -> i32;
}

pub struct Usage {
    pub taken: usize,
    pub free: usize,
}

pub fn name() -> Result<String> {
    let device = get_device().map_err(|cause| unusable(&cause.to_string()))?;
    let mut name = [0u8; 256];
    // SAFETY: the call writes at most the given length, which leaves the last byte zero.
    check(unsafe { cuDeviceGetName(name.as_mut_ptr().cast(), name.len() as i32 - 1, device) })?;
    let name = CStr::from_bytes_until_nul(&name).expect("the last byte is zero");
    Ok(name.to_string_lossy().into_owned())
}

/// As the driver reports it, so the context and other processes count.
pub fn usage() -> Result<Usage> {
    let (mut free, mut total) = (0, 0);
    // SAFETY: the call writes one size to each pointer.
    check(unsafe { cudaMemGetInfo(&mut free, &mut total) })?;
    Ok(Usage { taken: total - free, free })
}

pub fn when_idle() -> Instant {
    device_synchronize().expect("OpenVM's kernels failed");
    Instant::now()
}

fn check(status: i32) -> Result<()> {
    (status == 0).then_some(()).ok_or_else(|| unusable(&format!("CUDA error {status}")))
}

fn unusable(cause: &str) -> Failure {
    Failure::System(format!("Cannot use the GPU: {cause}. Check the card and its driver."))
}
