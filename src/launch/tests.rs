//! Properties of the flag parsers. The tables of headers are among the integration tests.

use std::process::Command;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use super::call::Arg;
use super::flags::{Style, Syntax};
use super::*;
use crate::shell::Script;

const SYNTAXES: [&Syntax; 6] = [
    &srun::SYNTAX,
    &torchrun::SYNTAX,
    &deepspeed::SYNTAX,
    &accelerate::SYNTAX,
    &colossalai::SYNTAX,
    &horovod::SYNTAX,
];

const PROGRAMS: &str = "srun|torchrun|python -m torch.distributed.launch|deepspeed|mpirun|sudo|\
    accelerate launch|colossalai run|horovodrun|../submit|env|timeout|bash -c|eval|X=|bash a.sh|make|a:\n\tmake|docker run";
const FLAGS: &str = "-N|-n|-c|-G|-w|-np|-H|-é|-|--|--nnodes|--nproc_per_node|--gres|--mem|--time|\
    --ntasks-per-node|--gpus-per-task|--master_port|--rdzv-backend|--node_rank|--include|--map-by|\
    --num_processes|--num_machines|--mem-per-cpu|--standalone|--";
const VALUES: &str = "0|2|4294967295|99999999999999999999|-1|1:|:|gpu:|gpu:a:2|4294967295T|n[1-|\
    n[0-4294967295][0-4294967295][0-9]|c10d|é|''|$X|\"$X\"|${X:-2}|$((X/0))|$((1<<99))|$(a)|\
    ${{ inputs.n }}|${{ env.X }}|'torchrun --nnodes=2 a'|\"srun $X\"|a.py|&|;|\\\n";

fn config(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

fn one_of(list: &'static str) -> impl Strategy<Value = &'static str> {
    select(list.split('|').collect::<Vec<_>>())
}

fn command() -> impl Strategy<Value = String> {
    let flag = (one_of(FLAGS), one_of("| |="), one_of(VALUES));
    let flag = flag.prop_map(|(name, joint, value)| format!(" {name}{joint}{value}"));
    let flags = prop::collection::vec(flag, 0..5);
    (one_of(PROGRAMS), flags, one_of(" | a.py |\n"))
        .prop_map(|(program, flags, end)| format!("{program}{}{end}", flags.concat()))
}

/// A repository in which every file has the same text, so that each leads to the next.
struct OneText<'a>(&'a str);

impl crate::source::Sources for OneText<'_> {
    fn is_named(&self, _: &str) -> bool {
        false
    }

    fn tree(&self, _: &str) -> Result<crate::source::Tree, String> {
        Ok(Default::default())
    }

    fn read(&self, _: &str) -> Result<Option<String>, String> {
        Ok(Some(self.0.to_owned()))
    }
}

fn analysed(script: &Template) -> Launches {
    let text = script.printed();
    let repository = OneText(&text);
    let step = StepScript {
        written: "",
        name: "step",
        job: "ci/job",
        span: Span::default(),
        script,
        is_shell: true,
        directory: None,
        env: &IndexMap::new(),
        composite_inputs: &[],
        each_node: false,
        files: &Files::new(&repository),
        action_folder: None,
        checkouts: &[],
    };
    analyse(&step, &Site::default(), &mut Diagnostics::default())
}

/// Each way to write a flag, as its words.
fn spellings(syntax: &Syntax, names: &str, value: Option<&str>) -> Vec<Vec<String>> {
    let mut flags = Vec::new();
    for name in names.split('|') {
        flags.push(format!(
            "{}{name}",
            if name.len() == 1 { "-" } else { "--" }
        ));
        if syntax.style == Style::Argparse && name.contains('-') {
            flags.push(format!("--{}", name.replace('-', "_")));
        }
    }
    let with_value = |flag: String| match value {
        Some(value) if flag.len() == 2 => {
            vec![vec![format!("{flag}{value}")], vec![flag, value.into()]]
        }
        Some(value) => vec![vec![format!("{flag}={value}")], vec![flag, value.into()]],
        None => vec![vec![flag]],
    };
    flags.into_iter().flat_map(with_value).collect()
}

fn argument(text: &str) -> Arg {
    Arg {
        value: text.into(),
        word: None,
        front: None,
    }
}

proptest! {
    #![proptest_config(config(1000))]

    #[test]
    fn spellings_agree(
        syntax: Index,
        choices in prop::collection::vec((any::<Index>(), any::<Index>(), "[0-9][a-z0-9:,]{0,4}"), 0..6),
    ) {
        let syntax = *syntax.get(&SYNTAXES);
        let listed: Vec<_> = syntax.flags().collect();
        let (mut words, mut meant) = (Vec::new(), Vec::new());
        for (flag, spelling, value) in &choices {
            let (names, valued) = *flag.get(&listed);
            let value = valued.then_some(value.as_str());
            words.extend(spelling.get(&spellings(syntax, names, value)).clone());
            meant.push((names.split('|').next(), value));
        }
        words.extend(["program".to_owned(), "--nodes=9".to_owned()]);

        let args: Vec<_> = words.iter().map(|word| argument(word)).collect();
        let flags = syntax.read(&args);
        let read = flags.found.iter().map(|flag| (Some(flag.name), flag.value.as_ref().and_then(Value::text)));
        prop_assert_eq!(read.collect::<Vec<_>>(), meant, "{:?}", words);
        prop_assert_eq!(flags.rest.len(), 2);
    }

    #[test]
    fn no_script_panics_or_is_broken_by_an_edit(commands in prop::collection::vec(command(), 1..4)) {
        let script = Template::parse(&commands.concat()).expect("its expressions are whole");
        let edited = analysed(&script).script;
        if Script::parse(&script).error().is_none() {
            prop_assert!(Script::parse(&edited).error().is_none(), "{}\nbecame\n{}", script, edited);
        }
    }
}

/// The runtime reads the flags again, and must find the program where the compiler did.
#[test]
fn the_runtime_knows_which_flags_have_a_value() {
    let srun = "wf_read_srun_flags $flags program a; echo ${WF_SRUN_COMMAND[0]}";
    let others = "wf_read_launcher torchrun $flags program a; echo ${WF_LAUNCHER_PROGRAM[0]}";
    for (syntax, read) in [
        (&srun::SYNTAX, srun),
        (&torchrun::SYNTAX, others),
        (&deepspeed::SYNTAX, others),
        (&accelerate::SYNTAX, others),
    ] {
        let flags = syntax.flags();
        let flags = flags.filter(|(names, _)| !matches!(*names, "help|h" | "version"));
        let lines =
            flags.flat_map(|(names, valued)| spellings(syntax, names, valued.then_some("2")));
        let lines: Vec<String> = lines.map(|words| words.join(" ")).collect();
        let output = Command::new("bash")
            .args([
                "-c",
                &format!(". ./srun-flags.sh; . ./launchers.sh; for flags; do {read}; done"),
                "-",
            ])
            .args(&lines)
            .current_dir(concat!(
                env!("CARGO_MANIFEST_DIR"),
                "/templates/runtime/launch"
            ))
            .output()
            .expect("bash runs");
        let printed = String::from_utf8_lossy(&output.stdout);
        assert_eq!(printed.lines().count(), lines.len());
        let misread = printed
            .lines()
            .zip(&lines)
            .filter(|(found, _)| *found != "program");
        assert_eq!(misread.collect::<Vec<_>>(), []);
    }
}
