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
fn the_script_needs_no_other_generated_file() {
    let Some(site) = Site::as_root() else { return };
    site.job("container: tiny\nsteps: [run: echo \"@ $PWD $FROM_IMAGE\"]");
    site.commit();
    site.build(&[]).succeeds();
    let script = site.write(
        site.root.join("alone.sbatch"),
        &site.read("slurm/main/test/test.sbatch"),
    );
    site.run("rm", &["-r", "slurm"]).succeeds();
    let outcome = site.run("bash", &[&script.to_string_lossy()]).succeeds();
    assert_eq!(reports(&outcome), ["/__w/widgets/widgets image"]);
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
fn git_settings_do_not_last_with_the_containers_home() {
    let Some(site) = Site::new() else { return };
    let job = r#"
        container: tiny
        steps:
          - run: echo "@ before $(git config user.name)."; git config --global user.name Robot
          - run: echo "@ after $(git config user.name)."; test ! -e ~/.gitconfig
    "#;
    let outcome = site.run_job(job).succeeds();
    assert_eq!(reports(&outcome), ["before .", "after Robot."]);
}
