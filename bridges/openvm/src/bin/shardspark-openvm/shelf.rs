//! Memory that the job reads as a file. A pipe would copy each byte three times, on one thread.

use std::{
    fs::File,
    io,
    os::fd::{AsRawFd, FromRawFd},
    process,
};

use memmap2::MmapMut;
use openvm_stark_backend::p3_maybe_rayon::prelude::*;
use shardspark_openvm::{Failure, Result};

const BYTES_A_TASK: usize = 1 << 20;

/// It has no name, so it ends with the process. Its pages serve one answer after another.
#[derive(Default)]
pub struct Shelf {
    memory: Option<(File, MmapMut)>,
    is_unread: bool,
}

impl Shelf {
    /// Puts the pieces end to end at its start, and returns the path at which they can be read.
    pub fn put(&mut self, pieces: &[&[u8]]) -> Result<String> {
        self.is_unread = true;
        let (file, map) =
            self.with_room(pieces.iter().map(|piece| piece.len()).sum()).map_err(|cause| {
                Failure::System(format!("The bridge got no memory for a shard: {cause}."))
            })?;
        let mut rest = &mut map[..];
        let chunks = pieces.iter().flat_map(|piece| piece.chunks(BYTES_A_TASK));
        let copies = chunks.map(|from| (rest.split_off_mut(..from.len()).expect("it fits"), from));
        Vec::from_iter(copies).into_par_iter().for_each(|(to, from)| to.copy_from_slice(from));
        Ok(format!("/proc/{}/fd/{}", process::id(), file.as_raw_fd()))
    }

    pub fn mark_read(&mut self) {
        self.is_unread = false;
    }

    /// Gives the pages back, unless the job has yet to read them, however long that takes it.
    pub fn rest(&mut self) {
        self.memory.take_if(|_| !self.is_unread);
    }

    /// Only the pages that are written take memory.
    fn with_room(&mut self, bytes: usize) -> io::Result<&mut (File, MmapMut)> {
        if let Some(kept) = self.memory.take().filter(|(_, map)| map.len() >= bytes) {
            return Ok(self.memory.insert(kept));
        }
        // SAFETY: the name ends in a zero.
        let descriptor = unsafe { libc::memfd_create(c"shard".as_ptr(), libc::MFD_CLOEXEC) };
        if descriptor < 0 {
            return Err(io::Error::last_os_error());
        }
        // SAFETY: nothing else owns the new descriptor.
        let file = unsafe { File::from_raw_fd(descriptor) };
        file.set_len((2 * bytes).next_power_of_two() as u64)?;
        // SAFETY: the job only reads the file.
        let map = unsafe { MmapMut::map_mut(&file) }?;
        Ok(self.memory.insert((file, map)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rests_only_once_it_has_been_read() {
        let mut shelf = Shelf::default();
        let Ok(path) = shelf.put(&[b"one", b"two"]) else { panic!("it has no memory") };
        shelf.rest();
        assert!(std::fs::read(path).unwrap().starts_with(b"onetwo"));
        shelf.mark_read();
        shelf.rest();
        assert!(shelf.memory.is_none());
    }
}
