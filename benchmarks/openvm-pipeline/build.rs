fn main() {
    // A libcudart that lies beside the program is found without LD_LIBRARY_PATH.
    println!("cargo:rustc-link-arg-bins=-Wl,-rpath,$ORIGIN");
    println!("cargo:rerun-if-changed=build.rs");
}
