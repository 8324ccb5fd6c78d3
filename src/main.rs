// A build makes many small allocations, most of them in the YAML parser. This saves a tenth of its time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    wf2slurm::run()
}
