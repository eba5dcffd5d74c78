//! The program `gnist`.

fn main() -> std::process::ExitCode {
    gnist::app::main()
}
