//! Programs that go wrong, and those that only come close.

use std::{
    io::{BufRead, BufReader},
    os::unix::fs::PermissionsExt,
    process::Stdio,
};

use crate::{
    assembly::{assemble, export, export_command, refused},
    scratch::Scratch,
};

const COUNT_FOR_EVER: &str = "1: addi a0, a0, 1; j 1b";

#[test]
fn names_the_cause_and_the_place_of_every_fault() {
    let scratch = Scratch::new("faults");
    for (body, pc, cause) in [
        ("lw a0, 1(x0)", 0x1000, "it loaded 4 bytes at address 0x1, which is not a multiple of 4"),
        ("lw x0, 2(x0)", 0x1000, "it loaded 4 bytes at address 0x2, which is not"),
        ("lh a0, 3(x0)", 0x1000, "it loaded 2 bytes at address 0x3, which is not a multiple of 2"),
        ("lhu a0, 1(x0)", 0x1000, "it loaded 2 bytes at address 0x1, which is not"),
        ("sw a0, 6(x0)", 0x1000, "it stored 4 bytes at address 0x6, which is not"),
        ("sh a0, 5(x0)", 0x1000, "it stored 2 bytes at address 0x5, which is not"),
        (
            "lb a0, -1(x0)",
            0x1000,
            "it loaded 1 byte at address 0xffffffff, beyond OpenVM's 512 MiB",
        ),
        ("li a1, 1 << 29; lbu a0, 0(a1)", 0x1004, "it loaded 1 byte at address 0x20000000, beyond"),
        ("li a1, 1 << 29; sb a0, 0(a1)", 0x1004, "it stored 1 byte at address 0x20000000, beyond"),
        ("jr x0", 0x1000, "it jumped to 0x0, outside its code"),
        ("li a0, 0x2000; jr a0", 0x1004, "it jumped to 0x2000, outside its code"),
        (
            "li a0, 0x1000; jr 10(a0); halt 0",
            0x1004,
            "it jumped to 0x100a, which is not a multiple",
        ),
        ("nop", 0x1000, "it ran past the end of its code"),
        ("next_input; next_input", 0x1004, "it asked for an input, and none is left"),
        ("read x0", 0x1000, "it read 4 bytes of an input that has 0 left"),
        (
            "next_input; li a0, 3; read_words x0, a0",
            0x1008,
            "it read 12 bytes of an input that has 8",
        ),
        ("next_input; read_words x0, x0", 0x1004, "it read 0 words of input at once"),
        ("li a0, 1024; read_words x0, a0", 0x1004, "it read 1024 words of input at once"),
        (
            "next_input; li a0, 2; read a0",
            0x1008,
            "it stored an input's 4 bytes at address 0x2, which",
        ),
        (
            "next_input; li a0, -4; read a0",
            0x1008,
            "it stored an input's 4 bytes at address 0xfffffffc",
        ),
        ("li a0, 32; reveal a0, x0", 0x1004, "it revealed a word at byte 32"),
        ("li a0, 2; reveal a0, x0", 0x1004, "it revealed a word at byte 2"),
        ("li a0, -1; random a0", 0x1004, "it asked for 4294967295 random words"),
        ("li a0, -1; print x0, a0", 0x1004, "it printed 4294967295 bytes at address 0x0, beyond"),
        (r#"say "a\377""#, 0x1010, "it printed bytes that are not UTF-8, from address 0x2011"),
        ("halt 1", 0x1000, "it ended with exit code 1"),
        ("halt 255", 0x1000, "it ended with exit code 255"),
        ("unimp; halt 0", 0x1000, "it reached `unimp`"),
        ("ebreak", 0x1000, "it reached `ebreak`"),
        ("ecall", 0x1000, "it made a system call"),
        (".word 0xc0002573", 0x1000, "it reached the system instruction 0xc0002573"),
        ("j .", 0x1000, "it can never halt"),
        ("li a0, 0x2000; 1: lw a1, 0(a0); beqz a1, 1b", 0x1008, "it can never halt"),
    ] {
        assemble(&scratch, body, &[]);
        refused(
            &scratch,
            "--input 0x0107",
            &format!("guest.elf failed at pc {pc:#x}, in run: {cause}"),
        );
    }
}

#[test]
fn repeats_the_last_output_with_its_line_breaks_and_no_control_character() {
    let scratch = Scratch::new("last-words");
    let function = "_ZN5guest4main17h0123456789abcdefE";
    let body = format!(r#"say "one\ntwo\033[2J"; {function}: halt 3"#);
    let symbol =
        format!("{body}; .type {function}, @function; .size {function}, 4; .type run, @notype");
    assemble(&scratch, &symbol, &[]);
    assert_eq!(
        refused(&scratch, "", ""),
        "one\ntwo\\u{1b}[2J\n\
         shardspark-openvm: guest.elf failed at pc 0x1014, in guest::main: it ended with exit code \
         3. Check the program and its input.\nIts last output was:\n    one\n    two\\u{1b}[2J\n"
    );
    assemble(&scratch, &body, &["-s"]);
    refused(&scratch, "", "failed at pc 0x1014: it ended");
}

#[test]
fn bounds_a_run_and_its_log() {
    let scratch = Scratch::new("bounds");
    assemble(&scratch, r#"1: say "still here\n"; addi a0, a0, 1; j 1b"#, &[]);
    let messages = refused(&scratch, "--max-cycles 2000000", "not halted after 2000000 cycles");
    assert_eq!(messages.matches("The rest is not shown").count(), 1);
    assert!(messages.len() < (1 << 20) + 1000 && messages.ends_with("\n    still here\n"));

    assemble(
        &scratch,
        "li a1, 1 << 20; li a2, 1 << 16; 1: print a1, a2; addi a0, a0, 1; j 1b",
        &[],
    );
    refused(&scratch, "", "more than 16 GiB");
}

#[test]
fn says_what_a_foreign_program_needs() {
    let scratch = Scratch::new("foreign");
    let extensions = "nop; .insn r 0x0b, 4, 2, a0, a1, a2; .insn r 0x2b, 1, 0, a0, a1, a2";
    for (body, options, text) in [
        ("nop", &["-march=rv64im", "-mabi=lp64"][..], "Give it to shardspark-sp1"),
        (".insn r 0x0b, 4, 0, a0, x0, x0", &[], "OpenVM's extension keccak, first at pc 0x1000"),
        (extensions, &[], "extensions ecc, sha2, first at pc 0x1004, in run"),
        ("li a0, 1; li a1, 1", &["-march=rv32imc"], "compressed instructions"),
        ("amoadd.w a0, a1, (a2)", &["-march=rv32ima"], "an atomic instruction at pc 0x1000"),
        ("fadd.s f0, f1, f2", &["-march=rv32imf"], "a floating-point instruction at pc 0x1000"),
        ("nop; halt 256", &[], "the word 0x1000000b at pc 0x1004, in run is no instruction"),
        ("nop; .bss; .zero 1 << 30", &[], "OpenVM's memory is 512 MiB"),
        ("nop", &["-Wl,-e,0x2000"], "its entry point is outside its code"),
    ] {
        assemble(&scratch, body, options);
        refused(&scratch, "", text);
    }
}

#[test]
fn exports_a_program_that_goes_to_every_limit() {
    let scratch = Scratch::new("limits");
    // The loop's registers repeat, and only its counter in memory tells the rounds apart.
    let body = r#"
        li a0, 0x2000; li a2, 3
        1: lw a1, 0(a0); addi a1, a1, 1; sw a1, 0(a0); sltu a1, a1, a2; bnez a1, 1b
        li a1, 1 << 29; lb a2, -1(a1); lh a2, -2(a1); lw a2, -4(a1)
        li a1, 28; reveal a1, a1; li a1, -1; print a1, x0
        li a1, 1023; random a1; read_words x0, a1
        la a1, 2f; jr 1(a1); 2: say "hi\n"; halt 0"#;
    assemble(&scratch, body, &[]);
    refused(&scratch, "--max-cycles 36", "not halted after 36 cycles");
    let ended = export(&scratch, "--max-cycles 37");
    assert_eq!(ended.code, Some(0), "{}", ended.messages);
    assert!(
        ended.results.starts_with("shard 0: ") && ended.results.ends_with("instructions: 37\n")
    );
    assert_eq!((ended.results.lines().count(), ended.messages.matches("hi\n").count()), (3, 1));
    assert!(ended.results.contains(&format!("output: {}1c000000\n", "00".repeat(28))));

    let mode = |name| scratch.path("batch").join(name).metadata().unwrap().permissions().mode();
    let modes = ["shard-00000.trace", "preprocessed.trace", "batch.json"].map(|x| mode(x) & 0o777);
    assert_eq!(modes, [0o600, 0o644, 0o644]);
}

#[test]
fn a_running_export_has_its_folder_until_it_is_killed() {
    let scratch = Scratch::new("rivals");
    assemble(&scratch, &format!(r#"say "running\n"; {COUNT_FOR_EVER}"#), &[]);
    let mut first = export_command(&scratch, "").stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(first.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    let second = export(&scratch, "--max-cycles 1");
    first.kill().and_then(|()| first.wait()).unwrap();
    assert_eq!(second.code, Some(2));
    assert!(second.messages.contains("being written by another run"), "{}", second.messages);
    refused(&scratch, "--max-cycles 1", "has not halted");
}

#[test]
fn gives_the_place_of_a_shard_that_cannot_be_built() {
    let scratch = Scratch::new("tall");
    // 513 reads of 1023 words fall between two of OpenVM's looks at a segment's size.
    let body = r#"
        say "reading\n"; li a0, 513 * 1023; random a0; li a1, 1023
        .rept 513; read_words x0, a1; .endr; halt 0"#;
    assemble(&scratch, body, &[]);
    let messages = refused(&scratch, "", "at pc 0x1000, in run: shard 0, which starts there");
    assert!(messages.ends_with("--log-stacking-height.\nIts last output was:\n    reading\n"));
}
