//! A frame: the lengths of its header and its body, in 4 and 8 little-endian bytes, and then those.

use std::{
    borrow::Cow,
    io::{self, ErrorKind, Read, Write},
};

use serde::Serialize;

const MAX_HEADER_BYTES: u32 = 1 << 20;

/// A longer body gets its memory only as its bytes arrive.
const TRUSTED_BYTES: u64 = 64 << 20;

#[derive(Debug, PartialEq)]
pub struct Frame {
    /// A JSON object.
    pub header: Vec<u8>,
    pub body: Vec<u8>,
}

/// An input that ends, even within a frame, gives `UnexpectedEof`.
pub fn read(input: &mut impl Read) -> io::Result<Frame> {
    let (mut header, mut body) = ([0; 4], [0; 8]);
    input.read_exact(&mut header)?;
    input.read_exact(&mut body)?;
    let (header, body) = (u32::from_le_bytes(header), u64::from_le_bytes(body));
    if header > MAX_HEADER_BYTES {
        return Err(io::Error::other(format!("its header claims {header} bytes")));
    }
    Ok(Frame { header: read_bytes(input, header.into())?, body: read_bytes(input, body)? })
}

pub fn write(
    output: &mut impl Write,
    header: &impl Serialize,
    body: &[Cow<[u8]>],
) -> io::Result<()> {
    let header = serde_json::to_vec(header)?;
    let length: u64 = body.iter().map(|piece| piece.len() as u64).sum();
    let lengths = [&(header.len() as u32).to_le_bytes()[..], &length.to_le_bytes()].concat();
    output.write_all(&[lengths, header].concat())?;
    body.iter().try_for_each(|piece| output.write_all(piece))
}

fn read_bytes(input: &mut impl Read, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(length.min(TRUSTED_BYTES) as usize);
    match input.take(length).read_to_end(&mut bytes)? as u64 == length {
        true => Ok(bytes),
        false => Err(ErrorKind::UnexpectedEof.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_is_read_whole_or_not_at_all() {
        let mut bytes = Vec::new();
        write(&mut bytes, &"head", &[b"bo"[..].into(), b"dy"[..].into()]).unwrap();
        let whole = Frame { header: b"\"head\"".to_vec(), body: b"body".to_vec() };
        assert_eq!(read(&mut &bytes[..]).unwrap(), whole);

        for length in 0..bytes.len() {
            assert_eq!(read(&mut &bytes[..length]).unwrap_err().kind(), ErrorKind::UnexpectedEof);
        }
        for (index, flip) in (0..12).flat_map(|index| (1..=255).map(move |flip| (index, flip))) {
            let mut changed = bytes.clone();
            changed[index] ^= flip;
            if let Ok(Frame { header, body }) = read(&mut &changed[..]) {
                assert!(12 + header.len() + body.len() < bytes.len());
            }
        }
    }
}
