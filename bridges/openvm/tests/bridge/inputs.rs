//! What a program gets from `--stdin` and `--input`.

use crate::{
    assembly::{assemble, refused},
    scratch::Scratch,
};

/// Prints each input on a line, and fails when none is left, which spares the test an export.
const ECHO: &str = r#"
    li a0, 0x3000
    1: next_input; read a0; lw a1, 0(a0); addi a2, a1, 3; srli a2, a2, 2
    beqz a2, 2f; read_words a0, a2
    2: say "<"; print a0, a1; say ">\n"; j 1b"#;

const LISTING: &str = r#"{"input": ["0x016869", "01", "0x026f0000006b000000"]}"#;

#[test]
fn gives_the_program_what_was_named() {
    let scratch = Scratch::new("inputs");
    assemble(&scratch, ECHO, &[]);
    let prose = r#"{"input": ["words"]}"#;
    for (name, text) in [("a", "first"), ("empty", ""), ("list", LISTING), ("prose", prose)] {
        scratch.write(name, text);
    }
    scratch.write("edited", format!("\u{feff} {LISTING}\r\n"));
    scratch.write("digits", "\u{feff}0X014A\r\n");
    for (options, inputs) in [
        ("", &[][..]),
        ("--stdin a --stdin empty --stdin prose", &["first", "", prose]),
        ("--stdin list --stdin-format bytes", &[LISTING]),
        ("--input list", &["hi", "", "ok"]),
        ("--input 0x016869", &["hi"]),
        ("--stdin edited --stdin digits --stdin-format openvm", &["hi", "", "ok", "J"]),
    ] {
        let echoed: String = inputs.iter().map(|input| format!("<{input}>\n")).collect();
        let messages = refused(&scratch, options, "none is left");
        assert!(messages.starts_with(&(echoed + "shardspark-openvm:")), "{options}: {messages}");
    }
}

#[test]
fn guesses_nothing() {
    let scratch = Scratch::new("bad-inputs");
    assemble(&scratch, ECHO, &[]);
    scratch.write("list", LISTING);
    scratch.write("bad", r#"{"input": ["0x01", "0x016"]}"#);
    for (options, text) in [
        (
            "--stdin list",
            "Add --stdin-format openvm for the inputs that it lists, or --stdin-format bytes",
        ),
        ("--stdin bad", "is an input file of `cargo openvm`"),
        ("--stdin list --input list", "cannot be used with"),
        ("--input bad", "input 2: it is not an even number"),
        ("--input guest.s", "no JSON object"),
        ("--input missing", "Cannot read missing"),
        ("--input 0x6869", "neither 01"),
        ("--input 0x020100", "fewer than 4 bytes"),
        ("--input 0x0200010000", "above 255"),
    ] {
        refused(&scratch, options, text);
    }
    for length in 0..LISTING.len() {
        scratch.write("cut", &LISTING[..length]);
        refused(&scratch, "--input cut", "is not an input file");
    }
}
