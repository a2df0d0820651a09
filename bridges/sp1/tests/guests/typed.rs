//! SP1's bytes for the value in the manual's recipe. Python's tests hold the recipe to the same file.

use serde::Serialize;
use sp1_core_machine::io::SP1Stdin;

#[derive(Serialize)]
enum Speed {
    _Slow,
    Fast(i16),
}

#[derive(Serialize)]
struct Transfer {
    to: [u8; 4],
    amount: u128,
    memo: String,
    fee: Option<u32>,
    route: Vec<usize>,
    speed: Speed,
    is_last: bool,
}

#[test]
fn the_stored_transfer_is_what_stdin_writes() {
    let mut stdin = SP1Stdin::new();
    stdin.write(&Transfer {
        to: *b"anna",
        amount: 10u128.pow(20),
        memo: "café".into(),
        fee: Some(7),
        route: vec![3, 5],
        speed: Speed::Fast(-2),
        is_last: true,
    });
    let digits: String = stdin.buffer[0].iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(digits, include_str!("transfer.hex").trim());
}
