//! How many CPUs a command is told to keep busy.

use super::Need;
use super::call::{Arg, Call};
use super::findings::Findings;
use super::signs::{flag_values, known_text};
use super::value::Value;

/// Programs, and the flags that count their workers.
const FLAGS: &[(&str, &str)] = &[
    (
        "make gmake ninja scons cargo bazel bazelisk spack parallel b2",
        "-j --jobs",
    ),
    ("cmake ctest", "-j --parallel"),
    ("meson", "-j --jobs --num-processes"),
    ("pytest py.test", "-n --numprocesses --workers"),
    ("lit llvm-lit", "-j --workers"),
    ("sphinx-build sphinx", "-j --jobs"),
    ("snakemake", "-c --cores"),
    ("tox", "-p --parallel"),
    ("julia", "-t --threads -p --procs"),
    ("colcon", "--parallel-workers"),
];

/// Any name that ends in `_NUM_THREADS` counts too.
const VARIABLES: &[&str] = &[
    "CARGO_BUILD_JOBS",
    "CMAKE_BUILD_PARALLEL_LEVEL",
    "CTEST_PARALLEL_LEVEL",
    "GOMAXPROCS",
    "MAX_JOBS",
    "NPY_NUM_BUILD_JOBS",
    "PYTEST_XDIST_AUTO_NUM_WORKERS",
    "RUST_TEST_THREADS",
];

pub fn inspect(call: &Call, program: &str, args: &[Arg], findings: &mut Findings) {
    let args = args.iter().map(|arg| known_text(&arg.value));
    if let Some((flag, count)) = in_flags(program, args) {
        findings.ask(call, format!("{program} {flag}"), Need::Threads(count));
    }
}

pub fn in_variable(name: &str, value: &Value) -> Option<u64> {
    let text = value.text()?;
    let program = match name {
        "MAKEFLAGS" => "make",
        "PYTEST_ADDOPTS" => "pytest",
        _ if VARIABLES.contains(&name) || name.ends_with("_NUM_THREADS") => {
            return text.trim().parse().ok();
        }
        _ => return None,
    };
    in_flags(program, text.split_whitespace()).map(|(_, count)| count)
}

fn in_flags<'a>(program: &str, args: impl Iterator<Item = &'a str>) -> Option<(&'static str, u64)> {
    let is_its = |(programs, _): &&(&str, &str)| programs.split(' ').any(|it| it == program);
    let (_, flags) = FLAGS.iter().find(is_its)?;
    let args = Vec::from_iter(args);
    let apart = flag_values(&args);
    flags.split(' ').find_map(|flag| {
        let joined = args.iter().filter_map(|arg| arg.strip_prefix(flag));
        let apart = apart.iter().filter(|(name, _)| *name == flag);
        let values = joined.chain(apart.map(|(_, value)| *value));
        Some((flag, values.filter_map(|it| it.parse().ok()).max()?))
    })
}
