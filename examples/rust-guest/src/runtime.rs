//! What a program needs from SP1. The entry and the memory's layout are those of the C guests.

use core::{
    arch::{asm, global_asm},
    fmt::{self, Write},
    panic::PanicInfo,
    slice,
};

use talc::{locking::AssumeUnlockable, ErrOnOom, Span, Talc, Talck};

use crate::sha256::{self, Digest};

const HALT: usize = 0x00;
const WRITE: usize = 0x02;
const HINT_LENGTH: usize = 0xf0;
const HINT_READ: usize = 0xf1;
const ERROR_DESCRIPTOR: usize = 2;
const OUTPUT_DESCRIPTOR: usize = 13;
const HEAP_BYTES: usize = 1 << 30;

global_asm!(include_str!("../../guests/start.S"));

extern "C" {
    static mut input_area: u8;
}

#[global_allocator]
static HEAP: Talck<AssumeUnlockable, ErrOnOom> = Talc::new(ErrOnOom).lock();

/// The entry loads the digest in words.
#[repr(C, align(4))]
struct Words(Digest);

static mut OUTPUT_DIGEST: Words = Words([0; 32]);

/// # Safety
///
/// The arguments must be what the call expects, and the memory that it writes must be the caller's.
pub unsafe fn system_call(mut code: usize, first: usize, second: usize, third: usize) -> usize {
    asm!("ecall", inout("t0") code, in("a0") first, in("a1") second, in("a2") third);
    code
}

fn write(descriptor: usize, bytes: &[u8]) {
    unsafe { system_call(WRITE, descriptor, bytes.as_ptr() as usize, bytes.len()) };
}

/// The input must land in memory that nothing has touched, so the heap begins after it.
unsafe fn read_input_and_open_heap() -> &'static [u8] {
    let start = &raw mut input_area;
    let length = system_call(HINT_LENGTH, 0, 0, 0);
    // SP1 reports a missing input as the largest length.
    if length == usize::MAX {
        return &[];
    }
    system_call(HINT_READ, start as usize, length, 0);
    let heap = Span::from_base_size(start.add((length + 1).next_multiple_of(8)), HEAP_BYTES);
    HEAP.lock().claim(heap).expect("the heap holds its own records");
    slice::from_raw_parts(start, length)
}

#[no_mangle]
unsafe extern "C" fn main() -> usize {
    let Some(output) = crate::run(read_input_and_open_heap()) else {
        write(ERROR_DESCRIPTOR, b"The input is ledger, sha256 or signatures, and then a number.\n");
        return 1;
    };
    write(OUTPUT_DESCRIPTOR, &output);
    OUTPUT_DIGEST = Words(sha256::digest(&output));
    0
}

#[no_mangle]
unsafe extern "C" fn output_digest() -> *const u8 {
    (&raw const OUTPUT_DIGEST.0).cast()
}

struct Errors;

impl Write for Errors {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        write(ERROR_DESCRIPTOR, text.as_bytes());
        Ok(())
    }
}

#[panic_handler]
fn panic(info: &PanicInfo) -> ! {
    let _ = writeln!(Errors, "{info}");
    loop {
        unsafe { system_call(HALT, 1, 0, 0) };
    }
}
