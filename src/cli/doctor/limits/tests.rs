//! Judges requests against the recorded answers of a site with accounting.

use super::{Verdict, judge};
use crate::cli::cluster::Cluster;
use crate::cli::cluster::recorded::{cluster, cluster_with};
use crate::cli::doctor::memory::doubt;
use crate::cli::doctor::request::Request;

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(str::to_owned).collect()
}

fn request(flags: &str) -> Request {
    Request::new(&words("--time=5 --mem=1G"), Some(0), &words(flags), |_| {
        None
    })
}

fn verdict(request: &Request, cluster: &Cluster) -> String {
    match judge(request, cluster) {
        Verdict::Fits => "fits".to_owned(),
        Verdict::FitsIn(limit) => format!("fits in {}", limit.minutes),
        Verdict::Never(obstacles) => {
            let lines = obstacles
                .iter()
                .map(|it| format!("{}/{}: {}", it.key, it.other_key, it.what));
            Vec::from_iter(lines).join("\n")
        }
    }
}

#[test]
fn each_limit_is_named_with_its_value_and_its_keys() {
    let requests = [
        "-p short -t 3:00:00",
        "-q brief -t 31",
        "-p capped -q long -t 100",
        "-A course -t 100",
        "-p capped -N3",
        "-q small -N3",
        "-q small --gres=gpu:3",
        "-q small --gpus-per-node a100:3 --nodes=2",
        "-q small --cpus-per-task=9 --ntasks-per-node=2",
        "-q small --mem-per-cpu=40G -c 2",
        "-q small --mem=0",
        "-q peruser --gres=gpu:3",
        "-q peruser -c 41",
        "-q gpuonly",
        "-A course --gpus=2",
        "-p club",
        "-p club -q long -A course",
        "-p club -q long --mem=16G",
        "-p closed",
        "-p closed -A course -q long",
    ];
    let cluster = cluster();
    let shown = requests.map(|it| format!("{it}\n{}\n", verdict(&request(it), &cluster)));
    insta::assert_snapshot!(shown.join("\n"));
}

#[test]
fn what_can_start_is_let_through() {
    let cluster = cluster();
    for flags in [
        "-p short -t 120",
        "-p capped -q brief -t 45",
        "-p capped -q over -t 100 -N3",
        "-p short -q over -t 200",
        "-A course -q long -t 100",
        "-p short,batch -t 200",
        "-q small -N2 --gres=gpu:2 -c 8 --mem=32G",
        "-q gpuonly --gres=gpu",
        "-p club -q long",
        "-p parent",
        "-p unknown -t 9999",
    ] {
        assert_eq!(verdict(&request(flags), &cluster), "fits", "{flags}");
    }
}

#[test]
fn a_time_is_cut_to_the_limit_as_far_as_the_user_allows() {
    for (header, spare, expected) in [
        ("--partition=short --time=365", None, "fits in 120"),
        (
            "--partition=short --qos=strict --time=365",
            None,
            "fits in 30",
        ),
        ("--partition=capped,short --time=365", None, "fits in 120"),
        ("--partition=short --time=125", Some(5), "fits in 120"),
        (
            "--partition=short --time=126",
            Some(5),
            "time/partition: asks for 121 minutes",
        ),
    ] {
        let found = verdict(
            &Request::new(&words(header), spare, &[], |_| None),
            &cluster(),
        );
        assert!(found.starts_with(expected), "{header}: {found}");
    }
}

#[test]
fn the_default_qos_and_a_partitions_association_count() {
    let own_row = "ml|short|brief|||||\ncourse||";
    for (change, flags) in [
        (("|normal|", "|brief|"), ""),
        (("course||", own_row), "-p short"),
    ] {
        let found = verdict(
            &request(&format!("-t 31 {flags}")),
            &cluster_with(&[change]),
        );
        assert!(found.contains("the QOS `brief` is 30 minutes"), "{found}");
    }
}

#[test]
fn a_limit_counts_only_if_it_is_enforced_and_known() {
    let lenient = cluster_with(&[("associations,limits,qos", "associations")]);
    assert_eq!(verdict(&request("-q brief -t 31"), &lenient), "fits");
    let private = cluster_with(&[("ml|root", "")]);
    assert_eq!(verdict(&request("-p parent"), &private), "fits");
    assert_eq!(verdict(&request("-t 9999"), &Cluster::default()), "fits");
}

#[test]
fn models_of_gpus_and_fractions_of_memory_are_read() {
    let cluster = cluster_with(&[("gres/gpu=4,mem=64G", "gres/gpu:a100=1,mem=1.50G")]);
    let found = |flags| verdict(&request(flags), &cluster);
    assert_eq!(found("-q small --gres=gpu:v100:2 --mem=1536"), "fits");
    assert!(found("-q small --gres=gpu:a100:2").ends_with("is 1 of gres/gpu:a100"));
    assert!(found("-q small --mem=1537").ends_with("is 1536M of memory"));
}

#[test]
fn the_shells_defaults_fill_only_what_the_header_leaves_open() {
    let variable = |name: &str| match name {
        "SBATCH_QOS" => Some("brief".to_owned()),
        "SBATCH_TIMELIMIT" => Some("10".to_owned()),
        _ => None,
    };
    let request = Request::new(&words("--time=365"), None, &[], variable);
    assert_eq!(verdict(&request, &cluster()), "fits in 30");
    assert_eq!(request.overruled, ["SBATCH_TIMELIMIT"]);
}

#[test]
fn a_job_without_memory_depends_on_the_sites_default() {
    let without = |flags| Request::new(&words(flags), None, &[], |_| None);
    let said = |flags, cluster: &Cluster| doubt(&without(flags), cluster).unwrap_or_default();
    let site = cluster();
    assert!(said("", &site).contains("takes all of a node's"));
    assert!(said("-p capped -c 2", &site).contains("only 200M"));
    assert!(verdict(&without("-q small"), &site).contains("would take 1024G of memory"));
    for flags in ["--mem=1G", "--exclusive", "-p capped -c 64", "-p club"] {
        assert_eq!(said(flags, &site), "", "{flags}");
    }

    let per_gpu = cluster_with(&[("JobDefaults=(null)", "JobDefaults=DefMemPerGPU=8192")]);
    assert_eq!(said("--gres=gpu:1", &per_gpu), "");
    assert_ne!(said("", &per_gpu), "");
    assert_eq!(
        said("", &cluster_with(&[("CR_CORE_MEMORY", "CR_CORE")])),
        ""
    );
}
