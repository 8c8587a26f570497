//! The `costsect` command.

fn main() -> std::process::ExitCode {
    costsect_cli::main()
}
