//! A shard as the job takes it: records for the chips that it has row programs for, and the tables
//! of the others.

use anyhow::ensure;
use openvm_keccak256_circuit::keccakf_op::KeccakfRecord;
use p3_keccak_air::{NUM_ROUNDS, RC};
use serde::Serialize;
use shardspark_bridge::{
    serve::Output,
    table::{self, Shape},
    trace::Trace,
};
use shardspark_openvm::{Context, Machine, Result};

use crate::shelf::Shelf;

/// The job reads a shard into one buffer.
const MAX_BYTES: usize = i32::MAX as usize;

/// One chip's table.
pub struct Records {
    pub chip: usize,
    /// The name of its row program.
    pub program: String,
    /// Without those that pad it, which the row program makes.
    pub rows: usize,
    /// Of the records' 64-bit words.
    pub halves: Vec<u32>,
}

impl Records {
    fn height(&self) -> usize {
        self.rows.next_power_of_two()
    }

    /// A row has the 16 canonical elements of its input, and then its one or two multiplicities.
    pub fn of_poseidon2(chip: usize, rows: Vec<[u32; 18]>) -> Self {
        Self { chip, program: "Poseidon2".into(), rows: rows.len(), halves: rows.into_flattened() }
    }

    /// A record has the time and the input of each round, so that no row waits for another.
    pub fn of_keccak(chip: usize, calls: &[KeccakfRecord]) -> Self {
        let mut words = Vec::with_capacity(calls.len() * (1 + 25 * NUM_ROUNDS));
        for call in calls {
            let lanes = call.preimage_buffer_bytes.as_chunks().0;
            let mut state: [u64; 25] = std::array::from_fn(|i| u64::from_le_bytes(lanes[i]));
            words.push(call.timestamp.into());
            for constant in RC {
                words.extend(state);
                // That is the last round, whose constant is then replaced.
                keccak::p1600(&mut state, 1);
                state[0] ^= RC[NUM_ROUNDS - 1] ^ constant;
            }
        }
        let halves = bytemuck::cast_slice(&words).to_vec();
        Self { chip, program: "Keccak".into(), rows: NUM_ROUNDS * calls.len(), halves }
    }
}

pub struct Recording {
    tables: Vec<Table>,
    /// The shared words, and then those of each table.
    halves: Vec<Vec<u32>>,
    pub filled: Trace,
}

#[derive(Serialize)]
struct Table {
    chip: String,
    program: String,
    height: usize,
    bytes: usize,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "records", rename_all = "camelCase")]
struct Header<'a> {
    file: String,
    shared_bytes: usize,
    recorded: &'a [Table],
    packed: Vec<Packed<'a>>,
    public_values: &'a [u32],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Packed<'a> {
    chip: &'a str,
    height: usize,
    column_bits: &'a [u8],
}

impl Recording {
    /// Fails unless the machine admits the whole shard. Each chip is in one of the three.
    pub fn new(
        machine: &Machine,
        shared: Vec<u32>,
        recorded: Vec<Records>,
        filled: Context,
        packed: Vec<table::Table>,
    ) -> anyhow::Result<Self> {
        let shapes = Vec::from_iter(recorded.iter().map(|records| Shape {
            name: machine.names[records.chip].clone(),
            height: records.height(),
            bits: vec![0; machine.upstream.per_air[records.chip].params.width.common_main],
        }));
        let filled = machine.pack_beside(filled, packed, &shapes)?;
        Self::unchecked(&machine.names, shared, recorded, filled)
    }

    /// Its chips have these names. Only its size is checked here, and its shape by the job.
    pub fn unchecked(
        names: &[String],
        shared: Vec<u32>,
        recorded: Vec<Records>,
        filled: Trace,
    ) -> anyhow::Result<Self> {
        let (mut tables, mut halves) = (Vec::new(), vec![shared]);
        for records in recorded {
            let height = records.height();
            let Records { chip, program, halves: own, .. } = records;
            let bytes = size_of_val(&own[..]);
            tables.push(Table { chip: names[chip].clone(), program, height, bytes });
            halves.push(own);
        }
        let records = halves.iter().map(|own| size_of_val(&own[..]));
        let bytes: usize = records.chain(filled.shapes().map(Shape::packed_bytes)).sum();
        ensure!(bytes <= MAX_BYTES, "it takes {bytes} bytes, and must stay below 2 GiB");
        Ok(Self { tables, halves, filled })
    }

    pub fn send(&self, shelf: &mut Shelf, output: &mut Output) -> Result<()> {
        let records = self.halves.iter().map(|own| bytemuck::cast_slice(own));
        let cells = self.filled.tables().iter().map(table::Table::packed);
        let packed = self.filled.shapes().map(|Shape { name, height, bits }| Packed {
            chip: name,
            height: *height,
            column_bits: bits,
        });
        let header = Header {
            file: shelf.put(&Vec::from_iter(records.chain(cells)))?,
            shared_bytes: size_of_val(&self.halves[0][..]),
            recorded: &self.tables,
            packed: packed.collect(),
            public_values: self.filled.public_values(),
        };
        output.send(&header, &[]);
        Ok(())
    }
}
