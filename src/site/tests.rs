use proptest::prelude::*;

use super::*;
use crate::diagnostic::Diagnostics;
use crate::source::SourceMap;

/// The site, and each problem as `marked text: message; help`.
fn read(text: &str) -> (Site, Vec<String>) {
    let mut sources = SourceMap::default();
    let mut diagnostics = Diagnostics::default();
    let file = sources.add("wf2slurm.toml", text);
    let site = read_site(file, &sources, &mut diagnostics);
    let problems = diagnostics.iter().map(|problem| {
        let span = problem.span.unwrap();
        let help = problem.help.as_deref().unwrap();
        format!(
            "{}: {}; {help}",
            &text[span.start..span.end],
            problem.message
        )
    });
    (site, problems.collect())
}

#[test]
fn every_section_is_read() {
    let (site, problems) = read(
        r#"
        workflows = ["e2e.yml"]
        state = "$SCRATCH/runs"
        keep-sudo = true
        accept = ["unknown-gpu-count"]
        [defaults]
        account = "ml"
        modules = ["cuda/12.4"]
        env = { NCCL_DEBUG = "WARN" }
        [defaults.gpu]
        partition = "gpu"
        time = "1-2"
        [labels.910B]
        gres = "npu"
        [jobs."e2e/train"]
        nodes = 2
        time = 90
        each-node = ["Train"]
        [container]
        root = "read-only"
        mounts = { "/data" = "/lustre/data" }
        [images]
        "acme/torch:1" = "/sw/torch.sif"
        [actions]
        "acme/notify" = "skip"
        "acme/notify@v2" = { path = "./vendor//notify/" }
        "#,
    );
    assert_eq!(problems, [""; 0]);
    assert_eq!(site.workflows.as_ref().unwrap()[0].value, "e2e.yml");
    assert!(site.keep_sudo && !site.keep_wrappers && site.accepts(Code::UnknownGpuCount));
    assert_eq!(site.defaults.modules, ["cuda/12.4"]);
    assert_eq!(site.defaults.env["NCCL_DEBUG"], "WARN");
    assert_eq!(site.gpu_defaults.time, Some(26 * 60));
    assert_eq!(site.label("910b").unwrap().table, "[labels.910B]");
    let train = site.job("e2e", "train").unwrap();
    assert_eq!(train.table, r#"[jobs."e2e/train"]"#);
    assert_eq!((train.nodes, train.time), (Some(2), Some(90)));
    assert_eq!(site.container.root, ContainerRoot::ReadOnly);
    assert_eq!(site.container.mounts["/data"], "/lustre/data");
    assert_eq!(site.images["acme/torch:1"], "/sw/torch.sif");
    assert_eq!(
        site.action("Acme/Notify@v1").unwrap().value,
        ActionRule::Skip
    );
    let copy = ActionRule::Path("vendor/notify".to_owned());
    assert_eq!(site.action("acme/notify@v2").unwrap().value, copy);
}

#[test]
fn all_mistakes_are_reported_at_once() {
    let (site, problems) = read(
        r#"
        partition = "gpu"
        [defaults]
        partiton = "gpu"
        account = "ml"
        qos = "a\n#SBATCH --nodes=9"
        nodes = 0
        cpus = "4"
        gres = "gpu:4"
        mem = "lots"
        time = 01:30:00
        sbatch = ["-p gpu", "--output=x", "--exclusive"]
        env = { "A B" = "1" }
        skip = true
        state = "/runs"
        [labels.gpu]
        gpu = 4
        [labels.GPU]
        [jobs.train]
        [container]
        runtime = "docker"
        cache = "images"
        [actions]
        "a/b" = { path = "../elsewhere" }
        "#,
    );
    insta::assert_snapshot!(problems.join("\n"));
    assert_eq!(site.defaults.account.as_deref(), Some("ml"));
    assert_eq!(site.defaults.qos, None);
}

#[test]
fn an_action_has_one_stand_in() {
    for rule in ["{}", "{ run = 'true', path = 'x' }"] {
        let (_, problems) = read(&format!("actions.'a/b' = {rule}"));
        assert!(problems[0].contains("exactly one of `run` and `path`"));
    }
}

#[test]
fn a_syntax_error_points_at_its_place() {
    let (_, problems) = read("[defaults]\npartition = gpu\n");
    assert!(
        problems[0].starts_with("gpu: this is not valid TOML"),
        "{problems:?}"
    );
}

#[test]
fn times_are_read_as_slurm_reads_them() {
    let times = ["90", "1:30", "1:30:00", "2-0", "1-1:05", "1-0:0:1"];
    assert_eq!(
        times.map(|time| minutes_of(time).unwrap()),
        [90, 2, 90, 2880, 1505, 1441]
    );
    for time in ["", "1h", "-5", "+5", "1:2:3:4", "1-", "99999999-0"] {
        assert_eq!(minutes_of(time), None, "{time}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn an_accepted_name_is_one_word_of_a_header(name in "[a-c \"'#\\\\\n\r\t$é-]{0,5}") {
        let (site, problems) = read(&format!("defaults.partition = {}", serde_json::json!(name)));
        match site.defaults.partition {
            Some(partition) => {
                let words = shlex::split(&format!("{partition} # why"));
                prop_assert_eq!(words, Some(vec![name]));
            }
            None => prop_assert_eq!(problems.len(), 1),
        }
    }
}
