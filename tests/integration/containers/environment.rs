//! What a step finds inside its container.

use super::site::{Site, reports};

const LAYOUT: &str = r#"
    container: tiny
    env: { SUB: '${{ github.workspace }}/sub' }
    steps:
      - uses: actions/checkout@v4
      - id: first
        run: |
          echo "@ $PWD $GITHUB_WORKSPACE ${{ github.workspace }} $HOME $RUNNER_TEMP"
          echo "@ $(id -u) ${BASH_VERSION-sh} $FROM_IMAGE $(cat /etc/marker) $(git show HEAD:sub/file)"
          mkdir -p /opt/image/bin /opt/added
          echo 'echo "@ installed $*"' | tee /opt/image/bin/tool /opt/added/other /tmp/note >/dev/null
          chmod +x /opt/image/bin/tool /opt/added/other
          echo /opt/added >>"$GITHUB_PATH"
          echo LATER=env >>"$GITHUB_ENV"
          echo word=output >>"$GITHUB_OUTPUT"
      - run: tool "$LATER"; other ${{ steps.first.outputs.word }}; sh /tmp/note "$PWD"
        working-directory: sub
      - run: echo "@ $PWD $SUB"
        working-directory: ${{ github.workspace }}/sub
      - run: echo "@ $PWD ${BASH_VERSION:+bash}"; exit 7
        working-directory: /opt/added
        shell: bash
"#;

#[track_caller]
fn assert_layout_holds(site: &Site) {
    site.write("sub/file", "checked out\n");
    let outcome = site.run_job(LAYOUT).fails().says("exit code 7");
    let workspace = "/__w/widgets/widgets";
    assert_eq!(
        reports(&outcome),
        [
            &format!("{workspace} {workspace} {workspace} /github/home /__w/_temp"),
            "0 sh image from the image checked out",
            "installed env",
            "installed output",
            &format!("installed {workspace}/sub"),
            &format!("{workspace}/sub {workspace}/sub"),
            "/opt/added bash",
        ],
        "{outcome}"
    );
    outcome.never_says("warning").never_says("WARNING");
    site.assert_nothing_is_left();
}

#[test]
fn githubs_layout_holds_and_installs_last() {
    let Some(site) = Site::new() else { return };
    assert_layout_holds(&site);
}

#[test]
fn the_layout_holds_for_root_too() {
    let Some(site) = Site::as_root() else { return };
    assert_layout_holds(&site);
}

#[test]
fn awkward_values_arrive_unchanged() {
    let Some(site) = Site::new() else { return };
    let outcome = site.run_job(
        r#"
        container:
          image: tiny
          options: -e "OPTION=a, \"b\" $(date)"
          env: { CONTAINER: 'k="x=y"' }
        env:
          JOB: f(1) $HOME
          with-dash: it's `date`
        steps:
          - run: printf 'FILE<<END\n$(date)\\\n@ é\nEND\n' >>"$GITHUB_ENV"
          - run: printf '@ %s\n' "$OPTION" "$CONTAINER" "$JOB" "$STEP" "$FILE" "${EMPTY-unset}."
            env: { STEP: " '$(date)' \\n ", EMPTY: '' }
          - run: printf '@ %s\n' "$(printenv with-dash)"
            shell: bash
        "#,
    );
    let expected = [
        r#"a, "b" $(date)"#,
        r#"k="x=y""#,
        "f(1) $HOME",
        r" '$(date)' \n ",
        r"$(date)\",
        "é",
        ".",
        "it's `date`",
    ];
    assert_eq!(reports(&outcome), expected, "{outcome}");
}

#[test]
fn the_image_and_the_workflow_make_the_environment_and_the_host_does_not() {
    let Some(mut site) = Site::new() else { return };
    for name in [
        "PYTHONPATH",
        "FROM_IMAGE",
        "ASKED_FOR",
        "LANG",
        "LD_LIBRARY_PATH",
    ] {
        site.set_env(name, "/host");
    }
    site.set_env("CUDA_VISIBLE_DEVICES", "2,3");
    site.write(site.root.join("home/.netrc"), "");
    site.configure("[defaults]\nenv = { FROM_SITE = 'site' }");
    let outcome = site.run_job(
        r#"
        container:
          image: tiny
          options: -e ASKED_FOR -e OVERRIDDEN=option
          env: { OVERRIDDEN: container }
        steps:
          - run: |
              echo "@ ${PYTHONPATH-unset} $FROM_IMAGE $ASKED_FOR $FROM_SITE $CUDA_VISIBLE_DEVICES"
              echo "@ $OVERRIDDEN $LANG $CI $(env | grep -c =/host)"
              echo "@ $(echo "$PATH" | cut -d: -f2,3)"
              test ! -e @ROOT@/home/.netrc
              test ! -e @ROOT@/repo
          - run: echo "@ $OVERRIDDEN $TMPDIR ${PATH##*:}"
            env: { OVERRIDDEN: step, TMPDIR: /var/tmp, PATH: '/usr/bin:/last' }
        "#,
    );
    let expected = [
        "unset image /host site 2,3",
        "container C.UTF-8 true 1",
        "/opt/image/bin:/usr/local/bin",
        "step /var/tmp /last",
    ];
    assert_eq!(reports(&outcome), expected, "{outcome}");
    outcome.succeeds();
}

#[test]
fn a_secret_is_on_no_command_line() {
    let Some(mut site) = Site::new() else { return };
    site.set_env("SECRET_TOKEN", "opensesame");
    site.stand_in(
        "apptainer",
        r#"echo "$*" >>"$TRACE"; exec "$WF2SLURM_APPTAINER/bin/apptainer" "$@""#,
    );
    let outcome = site.run_job(
        r#"
        container:
          image: tiny
          env: { A: '${{ secrets.TOKEN }}' }
        steps:
          - shell: bash
            env: { C: '${{ secrets.TOKEN }}', odd-name: '${{ secrets.TOKEN }}' }
            run: |
              echo "@ $A $C $(printenv odd-name) ${{ secrets.TOKEN }} ${#A}"
              for ((pid = $$; pid > 1; pid = $(sed -n 's/^PPid:\t//p' /proc/$pid/status))); do
                [[ $(tr '\0' ' ' </proc/$pid/cmdline) != *"$A"* ]]
              done
        "#,
    );
    assert_eq!(reports(&outcome), ["*** *** *** *** 10"], "{outcome}");
    outcome.succeeds().never_says("opensesame");
    let calls = site.trace().join("\n");
    assert!(calls.contains(" exec ") && !calls.contains("opensesame"));
}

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
