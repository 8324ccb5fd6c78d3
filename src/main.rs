fn main() -> std::process::ExitCode {
    wf2slurm::run()
}
