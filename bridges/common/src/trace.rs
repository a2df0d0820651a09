//! The trace file of `docs/formats.md`: one shard, or a program's preprocessed columns.

use std::{
    borrow::Cow,
    fs::File,
    io::{self, Read, Write},
    mem,
    path::Path,
};

use anyhow::{bail, ensure, Context};
use sha2::{Digest, Sha256};

use crate::{
    batch,
    failure::{Failure, Result},
    files::{self, Readers},
    table::{Shape, Table},
};

const MAGIC: &[u8; 8] = b"SHRDSPRK";
const PREFIX_BYTES: usize = 16;
const DIGEST_BYTES: usize = 32;
const BLOCK_BYTES: usize = 4 << 20;

/// A header takes about a byte a column, and a machine has at most 2^18 columns.
const MAX_HEADER_BYTES: usize = 1 << 20;

/// What a proof system asks of a trace file.
pub trait Rules {
    const MODULUS: u32;

    /// Judges the tables' order and sizes, before anything is allocated for their cells.
    fn admit(&self, shapes: &[Shape]) -> anyhow::Result<()>;
}

#[derive(Debug, PartialEq)]
pub struct Trace {
    public_values: Vec<u32>,
    tables: Vec<Table>,
}

impl Trace {
    pub fn new(public_values: Vec<u32>, tables: Vec<Table>) -> Self {
        Self { public_values, tables }
    }

    pub fn public_values(&self) -> &[u32] {
        &self.public_values
    }

    pub fn tables(&self) -> &[Table] {
        &self.tables
    }

    pub fn shapes(&self) -> impl Iterator<Item = &Shape> + Clone {
        self.tables.iter().map(Table::shape)
    }

    pub fn cells(&self) -> usize {
        self.shapes().map(Shape::cells).sum()
    }

    /// Writes a witness, which is its owner's alone, and returns the header digest.
    pub fn save(&self, path: &Path) -> Result<String> {
        self.save_for(Readers::Owner, path)
    }

    pub fn save_for(&self, readers: Readers, path: &Path) -> Result<String> {
        let file = files::create(path, self.shapes().map(Shape::packed_bytes).sum(), readers)?;
        self.write(file).map_err(|cause| Failure::unwritable(path, cause))
    }

    pub fn load(path: &Path, header_digest: &str, rules: &impl Rules) -> Result<Self> {
        let load = || {
            let file = File::open(path)?;
            Self::read(&file, file.metadata()?.len(), header_digest, rules)
        };
        load().map_err(|cause| Failure::unreadable(path, cause))
    }

    /// Returns the header digest, and the pieces of the file in order. The cells are not copied.
    pub fn encode(&self) -> (String, Vec<Cow<'_, [u8]>>) {
        let header = self.header();
        let head = [&MAGIC[..], &files::VERSION.to_le_bytes(), &count(header.len()), &header];
        let head = head.concat();
        let mut pieces = vec![[&head[..], &Sha256::digest(&head)].concat().into()];
        pieces.extend(self.tables.iter().map(|table| Cow::from(table.packed())));
        (files::digest(&head), pieces)
    }

    fn write(&self, mut output: impl Write) -> io::Result<String> {
        let (digest, pieces) = self.encode();
        pieces.iter().try_for_each(|piece| output.write_all(piece)).map(|()| digest)
    }

    fn header(&self) -> Vec<u8> {
        let mut header = count(self.public_values.len()).to_vec();
        header.extend(self.public_values.iter().flat_map(|v| v.to_le_bytes()));
        header.extend(count(self.tables.len()));
        for shape in self.shapes() {
            header.extend(count(shape.name.len()));
            header.extend(shape.name.bytes());
            header.extend(count(shape.height));
            header.extend(count(shape.width()));
            header.extend(&shape.bits);
        }
        let checksums = block_checksums(self.tables.iter().map(Table::packed));
        header.extend(count(checksums.len()));
        header.extend(checksums.into_iter().flat_map(u32::to_le_bytes));
        header
    }

    fn read<R: Rules>(
        mut input: impl Read,
        length: u64,
        header_digest: &str,
        rules: &R,
    ) -> anyhow::Result<Self> {
        let head = read_head(&mut input)?;
        ensure!(files::digest(&head) == header_digest, batch::UNLISTED);
        let mut fields = Fields(&head[PREFIX_BYTES..]);
        let public_values = fields.list(Fields::word)?;
        if let Some(value) = public_values.iter().find(|&&value| value >= R::MODULUS) {
            bail!("the public value {value} is outside the field");
        }
        let shapes = fields.list(Fields::shape)?;
        let checksums = fields.list(Fields::word)?;
        ensure!(fields.0.is_empty(), "its header has spare bytes");
        rules.admit(&shapes)?;

        let body: usize = shapes.iter().map(Shape::packed_bytes).sum();
        let expected = (head.len() + DIGEST_BYTES + body) as u64;
        ensure!(length == expected, "it has {length} bytes, and its header describes {expected}");
        let bodies = shapes.iter().map(|shape| read_bytes(&mut input, shape.packed_bytes()));
        let bodies = bodies.collect::<anyhow::Result<Vec<_>>>()?;
        ensure!(
            block_checksums(bodies.iter().map(Vec::as_slice)) == checksums,
            "its cells do not match their checksums"
        );
        let tables =
            shapes.into_iter().zip(bodies).map(|(s, body)| Table::from_packed(s, body, R::MODULUS));
        Ok(Self { public_values, tables: tables.collect::<anyhow::Result<_>>()? })
    }
}

fn count(value: usize) -> [u8; 4] {
    u32::try_from(value).expect("the proof systems keep every size below 2^32").to_le_bytes()
}

/// Blocks are cut from the body as a whole, so one may span several tables.
fn block_checksums<'a>(bodies: impl Iterator<Item = &'a [u8]>) -> Vec<u32> {
    let mut checksums = Vec::new();
    let (mut hasher, mut filled) = (crc32fast::Hasher::new(), 0);
    for mut rest in bodies {
        while !rest.is_empty() {
            let piece;
            (piece, rest) = rest.split_at(rest.len().min(BLOCK_BYTES - filled));
            hasher.update(piece);
            filled = (filled + piece.len()) % BLOCK_BYTES;
            if filled == 0 {
                checksums.push(mem::take(&mut hasher).finalize());
            }
        }
    }
    checksums.extend((filled > 0).then(|| hasher.finalize()));
    checksums
}

/// Returns the bytes that the header digest covers.
fn read_head(input: &mut impl Read) -> anyhow::Result<Vec<u8>> {
    let mut head = read_bytes(input, PREFIX_BYTES)?;
    let mut prefix = Fields(&head);
    ensure!(prefix.take(MAGIC.len())? == MAGIC, "it is not a trace file");
    files::ensure_version(prefix.word()?)?;
    let header_bytes = prefix.word()? as usize;
    ensure!(header_bytes <= MAX_HEADER_BYTES, "its header claims {header_bytes} bytes");
    head.extend(read_bytes(input, header_bytes)?);
    let digest = read_bytes(input, DIGEST_BYTES)?;
    ensure!(digest == Sha256::digest(&head)[..], "its header does not match its digest");
    Ok(head)
}

fn read_bytes(input: &mut impl Read, length: usize) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(length);
    input.take(length as u64).read_to_end(&mut bytes)?;
    ensure!(bytes.len() == length, "it is truncated");
    Ok(bytes)
}

/// The unread part of a header.
struct Fields<'a>(&'a [u8]);

impl<'a> Fields<'a> {
    fn take(&mut self, length: usize) -> anyhow::Result<&'a [u8]> {
        self.0.split_off(..length).context("its header ends early")
    }

    fn word(&mut self) -> anyhow::Result<u32> {
        Ok(u32::from_le_bytes(self.take(4)?.try_into()?))
    }

    fn bytes(&mut self) -> anyhow::Result<Vec<u8>> {
        let length = self.word()? as usize;
        Ok(self.take(length)?.to_vec())
    }

    fn list<T>(&mut self, item: fn(&mut Self) -> anyhow::Result<T>) -> anyhow::Result<Vec<T>> {
        (0..self.word()?).map(|_| item(self)).collect()
    }

    fn shape(&mut self) -> anyhow::Result<Shape> {
        let name = String::from_utf8(self.bytes()?)?;
        let shape = Shape { name, height: self.word()? as usize, bits: self.bytes()? };
        ensure!(shape.has_valid_bits(), "{} has a column of 31 or over 32 bits", shape.name);
        Ok(shape)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::tests::{every_width, MODULUS};

    struct MaxHeight(usize);

    impl Rules for MaxHeight {
        const MODULUS: u32 = MODULUS;

        fn admit(&self, shapes: &[Shape]) -> anyhow::Result<()> {
            ensure!(shapes.iter().all(|shape| shape.height <= self.0), "too many rows");
            Ok(())
        }
    }

    fn sample() -> Trace {
        let tables = [("Used", 5), ("Empty", 0)];
        let tables =
            tables.map(|(name, height)| Table::pack(name, &every_width(height), 32, |&c| c));
        Trace::new(vec![2, MODULUS - 1], tables.into())
    }

    fn written(trace: &Trace) -> (Vec<u8>, String) {
        let mut bytes = Vec::new();
        let digest = trace.write(&mut bytes).unwrap();
        (bytes, digest)
    }

    fn read(bytes: &[u8], digest: &str) -> anyhow::Result<Trace> {
        Trace::read(bytes, bytes.len() as u64, digest, &MaxHeight(5))
    }

    #[test]
    fn round_trips() {
        let (bytes, digest) = written(&sample());
        assert_eq!(read(&bytes, &digest).unwrap(), sample());
    }

    #[test]
    fn refuses_every_changed_byte_and_every_other_length() {
        let (bytes, digest) = written(&sample());
        for index in 0..bytes.len() {
            let mut damaged = bytes.clone();
            damaged[index] ^= 1;
            assert!(read(&damaged, &digest).is_err(), "byte {index} changed");
            assert!(read(&bytes[..index], &digest).is_err(), "cut to {index} bytes");
        }
        assert!(read(&[&bytes[..], &[0]].concat(), &digest).is_err());
    }

    #[test]
    fn refuses_another_shard() {
        let (_, other) = written(&Trace::new(Vec::new(), Vec::new()));
        let error = read(&written(&sample()).0, &other).unwrap_err();
        assert!(error.to_string().contains("index"));
    }

    #[test]
    fn refuses_what_the_rules_refuse() {
        let tall = Table::pack("Tall", &[0; 6], 1, |&cell| cell);
        let tall = Trace::new(Vec::new(), vec![tall]);
        let unreduced = Trace::new(vec![MODULUS], Vec::new());
        for (trace, cause) in [(tall, "rows"), (unreduced, "outside the field")] {
            let (bytes, digest) = written(&trace);
            assert!(read(&bytes, &digest).unwrap_err().to_string().contains(cause));
        }
    }

    #[test]
    fn blocks_ignore_table_boundaries() {
        for length in [0, 2 * BLOCK_BYTES, 2 * BLOCK_BYTES + 4] {
            let body: Vec<u8> = (0..length).map(|index| (index % 251) as u8).collect();
            let expected: Vec<_> = body.chunks(BLOCK_BYTES).map(crc32fast::hash).collect();
            assert_eq!(block_checksums(body.chunks(3_000_000)), expected);
        }
    }
}
