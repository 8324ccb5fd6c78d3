//! Where images come from, and that each is pulled once.

use super::registry;
use super::site::{Site, reports};

const NOTE_PULLS: &str = r#"
    [[ $* != *docker[:-]* ]] || echo "$*" >>"$TRACE"
    exec "$WF2SLURM_APPTAINER/bin/apptainer" "$@"
"#;

fn cached_images(site: &Site) -> Vec<String> {
    let mut files = site.files(site.state().join("images"));
    files.retain(|name| !name.ends_with(".lock"));
    files
}

fn name_the_archive(site: &Site) {
    let archive = site.images.join("image.tar");
    site.config(&format!(
        "[images]\ntiny = 'docker-archive:{}'",
        archive.display()
    ));
}

#[test]
fn eight_legs_that_start_together_pull_once() {
    let Some(site) = Site::on_lab() else { return };
    name_the_archive(&site);
    // The pull goes on only when every leg has come to need the image.
    let wait_for_all = r#"
        while [[ $* == *docker-archive* ]]; do
          started=$(find "$WF2SLURM_STATE" -name .container | wc -l)
          ((started < 8)) || break
          sleep 0.2
        done"#;
    site.stand_in("apptainer", &format!("{wait_for_all}{NOTE_PULLS}"));
    site.job(
        r#"
        strategy: { matrix: { leg: [1, 2, 3, 4, 5, 6, 7, 8] } }
        container: tiny
        steps:
          - run: echo ${{ matrix.leg }} >>/legs; echo "@ $(cat /etc/marker) $(wc -l </legs)"
        "#,
    );
    let outcome = site.run_on_lab("main", &[]).succeeds();
    assert_eq!(reports(&outcome), ["from the image 1"; 8], "{outcome}");
    assert_eq!(site.trace().len(), 1, "{:?}", site.trace());
    assert_eq!(cached_images(&site).len(), 1);
    site.assert_nothing_is_left();
}

#[test]
#[ignore = "it is slow; `.ci/run --all` runs it"]
fn a_pull_makes_no_hard_link_across_folders() {
    let Some(site) = Site::new() else { return };
    name_the_archive(&site);
    // As on BeeGFS.
    let ln = r#"[[ $1 == -* || $(dirname "$1") -ef $(dirname "$2") ]] && exec /bin/ln "$@""#;
    site.stand_in("ln", ln);
    let job = "container: tiny\nsteps: [run: 'echo @ $(cat /etc/marker)']";
    let outcome = site.run_job(job).succeeds();
    assert_eq!(reports(&outcome), ["from the image"], "{outcome}");
    assert_eq!(cached_images(&site).len(), 1);
}

#[test]
fn make_pull_serves_nodes_that_cannot_reach_the_registry() {
    let Some(site) = Site::new() else { return };
    let image = registry::serve(site.images.join("registry"));
    site.stand_in("apptainer", NOTE_PULLS);
    site.job(&format!(
        r#"
        strategy: {{ matrix: {{ leg: [1, 2] }} }}
        container:
          image: {image}
          credentials: {{ username: robot, password: '${{{{ secrets.PASSWORD }}}}' }}
        steps:
          - run: echo "@ $FROM_IMAGE $(env | grep -c sesame)"
        "#
    ));
    site.commit();
    site.build(&[]).succeeds();

    let wrong = site.entries("SECRETS", &[("PASSWORD", "wrong")]);
    site.make("main", &["pull", &wrong])
        .fails()
        .says("cannot pull");
    assert_eq!(cached_images(&site), [""; 0]);

    site.clear_trace();
    let secrets = site.entries("SECRETS", &[("PASSWORD", "open sesame")]);
    let pull = site.make("main", &["pull", &secrets]).succeeds();
    assert_eq!(reports(&pull), [""; 0]);
    assert_eq!(cached_images(&site).len(), 1);

    std::fs::remove_dir_all(site.images.join("registry")).expect("the folder is ours");
    let outcome = site.run_here(&[&secrets]).succeeds();
    assert_eq!(reports(&outcome), ["image 0"; 2]);
    let pulls = site.trace();
    assert_eq!(pulls.len(), 1, "{pulls:?}");
    assert!(pulls[0].ends_with(&format!(" docker://{image}")) && !pulls[0].contains("sesame"));
    site.assert_nothing_is_left();
}

#[test]
#[ignore = "it is slow; `.ci/run --all` runs it"]
fn a_pull_that_fails_halfway_leaves_no_file() {
    let Some(site) = Site::new() else { return };
    name_the_archive(&site);
    site.stand_in("apptainer", r#"echo half >"${@: -2:1}"; exit 1"#);
    let job = "container: tiny\nsteps: [run: echo \"@ $FROM_IMAGE\"]";
    site.run_job(job).fails().says("run `make pull`");
    assert_eq!(cached_images(&site), [""; 0]);

    site.stand_in("apptainer", NOTE_PULLS);
    assert_eq!(reports(&site.run_job(job)), ["image"]);
}

#[test]
#[ignore = "it is slow; `.ci/run --all` runs it"]
fn the_config_moves_the_cache_and_the_scratch_folder() {
    let Some(site) = Site::new() else { return };
    name_the_archive(&site);
    let folders = "\n[container]\ncache = '~/cache'\nscratch = '${HOME}/scratch'\n";
    site.config(&(site.read("wf2slurm.toml") + folders));
    let outcome = site.run_job(
        "
        container: tiny
        steps:
          - run: grep -q '/home/scratch/wf2slurm-container[^ ]*/root / ' /proc/self/mountinfo
        ",
    );
    outcome.succeeds().says("/home/cache/image.tar-");
    assert_eq!(cached_images(&site), [""; 0]);
    site.assert_nothing_is_left();
}

#[test]
fn an_image_that_the_config_misplaces_is_named() {
    let Some(site) = Site::new() else { return };
    site.config("[images]\ntiny = '~/gone.sif'");
    let outcome = site.run_job("container: tiny\nsteps: [run: echo]");
    outcome.fails().says("/home/gone.sif for tiny, which");
    site.make("main", &["pull"]).fails().says("gone.sif");
}
