//! The Spark job's end of `serve`.

use std::{
    io::{Read, Write},
    process::{Child, Command, Stdio},
};

use serde_json::{json, Value};

pub type Frame = (Value, Vec<u8>);

pub struct Job {
    pub bridge: Child,
}

impl Job {
    pub fn start(mut serve: Command) -> Self {
        let bridge = serve.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut job = Self { bridge };
        assert_eq!(job.hear().0, json!({"type": "hello", "protocol": 3}));
        job
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.bridge.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn say(&mut self, header: Value, body: &[u8]) {
        let header = header.to_string().into_bytes();
        self.write(&(header.len() as u32).to_le_bytes());
        self.write(&[&(body.len() as u64).to_le_bytes(), &header[..], body].concat());
    }

    pub fn hear(&mut self) -> Frame {
        let mut read = |length| {
            let mut bytes = vec![0; length];
            self.bridge.stdout.as_mut().unwrap().read_exact(&mut bytes).unwrap();
            bytes
        };
        let header = u32::from_le_bytes(read(4).try_into().unwrap());
        let body = u64::from_le_bytes(read(8).try_into().unwrap());
        (serde_json::from_slice(&read(header as usize)).unwrap(), read(body as usize))
    }

    /// Returns the frames up to the one that ends the answer, but for those that only say "running".
    pub fn ask(&mut self, header: Value, body: &[u8]) -> Vec<Frame> {
        self.say(header, body);
        let mut frames = Vec::new();
        loop {
            let frame = self.hear();
            match frame.0["type"].as_str().unwrap() {
                "running" => {}
                "file" | "printed" | "shard" => frames.push(frame),
                _ => return [frames, vec![frame]].concat(),
            }
        }
    }

    /// Returns the message.
    pub fn refusal(&mut self, header: Value, body: &[u8], kind: &str) -> String {
        let (last, _) = self.ask(header, body).pop().unwrap();
        assert_eq!((&last["type"], &last["kind"]), (&json!("failure"), &json!(kind)), "{last}");
        last["message"].as_str().unwrap().to_owned()
    }
}

/// The request, with the members of `changes` in place of the usual ones.
pub fn execute(changes: Value) -> Value {
    let mut request = json!({
        "type": "execute", "elfName": "s3://mine", "stdinFormat": null,
        "maxCycles": u64::MAX, "maxShards": 100, "allowsProofs": false, "skip": 0,
    });
    request.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    request
}

pub fn expand() -> Value {
    json!({"type": "expand", "elfName": "s3://mine"})
}

pub fn of_type<'a>(frames: &'a [Frame], wanted: &'a str) -> impl Iterator<Item = &'a Frame> {
    frames.iter().filter(move |(header, _)| header["type"] == wanted)
}
