//! What steps and actions can write in a container, and how long it lasts.

use super::site::{Site, reports};

#[test]
fn actions_work_on_the_containers_files() {
    let Some(site) = Site::new() else { return };
    site.write(
        "greet/action.yml",
        r#"
        runs:
          using: composite
          steps:
            - { run: 'echo "@ $GITHUB_ACTION_PATH $FROM_IMAGE"', shell: bash }
        "#,
    );
    site.write("js/action.yml", "runs: { using: node20, main: main.js }");
    site.write("js/main.js", "");
    site.stand_in("node", r#"echo js >"$GITHUB_WORKSPACE/js.txt""#);
    let outcome = site.run_job(
        r#"
        container: tiny
        steps:
          - uses: actions/checkout@v4
          - uses: ./greet
          - uses: ./js
          - run: |
              mkdir /opt/results ~/cache
              ln -s /opt/results /results
              sudo cp /etc/marker /results
              echo home >~/cache/file
          - uses: actions/upload-artifact@v4
            with: { name: root, path: /results }
          - uses: actions/cache/save@v4
            with: { key: a, path: ~/cache }
          - run: rm -r ~/cache
          - uses: actions/cache/restore@v4
            with: { key: a, path: ~/cache }
          - uses: actions/download-artifact@v4
            with: { name: root, path: /results/got }
          - run: echo "@ $(cat js.txt /opt/results/got/marker ~/cache/file | tr '\n' ,)"
        "#,
    );
    let expected = [
        "/__w/widgets/widgets/greet image",
        "js,from the image,home,",
    ];
    assert_eq!(reports(&outcome), expected, "{outcome}");
    outcome.succeeds().says("the image has no node");
}

#[test]
fn a_restored_cache_replaces_the_files_of_the_image_and_its_home() {
    let Some(site) = Site::new() else { return };
    let outcome = site.run_job(
        r#"
        container: tiny
        steps:
          - run: echo cached | tee /etc/marker >~/file
          - uses: actions/cache/save@v4
            with: { key: a, path: "/etc/marker\n~/file" }
          - run: echo stale | tee /etc/marker >~/file
          - uses: actions/cache/restore@v4
            with: { key: a, path: "/etc/marker\n~/file" }
          - run: echo @ $(cat /etc/marker ~/file)
        "#,
    );
    assert_eq!(reports(&outcome), ["cached cached"], "{outcome}");
}

#[test]
fn a_package_can_give_its_files_to_another_user() {
    let Some(site) = Site::new() else { return };
    let job = "container: tiny\nsteps: [run: 'mkdir /var/cache; chown 6:12 /var/cache']";
    site.run_job(job).succeeds();
    site.assert_nothing_is_left();
}

#[test]
fn only_the_home_folder_lasts_to_the_next_run() {
    let Some(site) = Site::new() else { return };
    let job = r#"
        container: tiny
        steps:
          - run: echo run | tee -a ~/runs /runs; echo "@ $(wc -l <~/runs) $(wc -l </runs)"
        "#;
    assert_eq!(reports(&site.run_job(job)), ["1 1"]);
    assert_eq!(reports(&site.run_job(job)), ["2 1"]);
}

const WRITING: &str = r#"
    container: tiny
    steps:
      - run: echo kept | tee /opt/file /tmp/file file >/dev/null || true
      - run: for file in /opt/file /tmp/file file; do echo "@ $(cat $file)"; done
      - uses: actions/upload-artifact@v4
        with: { path: /opt/file }
"#;

/// An ordinary user needs `/dev/fuse` to mount an image file, and test machines may close that.
fn site_with_unpacked_image(root: &str) -> Option<Site> {
    let site = Site::new()?;
    let folder = site.unpack_image();
    site.config(&format!(
        "[container]\nroot = '{root}'\n[images]\ntiny = {folder:?}"
    ));
    Some(site)
}

#[test]
fn an_overlay_keeps_changes_apart_from_the_image() {
    let Some(site) = site_with_unpacked_image("overlay") else {
        return;
    };
    let outcome = site.run_job(WRITING).succeeds();
    assert_eq!(reports(&outcome), ["kept"; 3], "{outcome}");
    outcome.never_says("warning");
    assert!(!site.images.join("unpacked/opt/file").exists());
    site.assert_nothing_is_left();
}

#[test]
fn a_read_only_root_leaves_the_workspace_and_tmp_writable() {
    let Some(site) = site_with_unpacked_image("read-only") else {
        return;
    };
    let outcome = site.run_job(WRITING).succeeds();
    assert_eq!(reports(&outcome), ["", "kept", "kept"], "{outcome}");
    outcome.says("do not see its /opt/file");
    site.assert_nothing_is_left();
}
