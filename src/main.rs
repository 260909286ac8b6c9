//! The `driftwing` program.

use std::env;
use std::process::ExitCode;

fn main() -> ExitCode {
    // Outside a desktop session, Mesa's search for Wayland prints errors unless this is set. No socket can lie there.
    if cfg!(target_os = "linux") && env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread exists yet.
        #[expect(unsafe_code)]
        unsafe {
            env::set_var("XDG_RUNTIME_DIR", "/dev/null");
        }
    }
    driftwing::cli::main_with(env::args_os()).into()
}
