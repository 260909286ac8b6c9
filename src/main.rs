//! The `driftwing` program.

fn main() -> std::process::ExitCode {
    driftwing::cli::main()
}
