//! Each lint fails on a bad sample, and only on what is bad in it.

use super::Shell;

fn shell(files: &[(&'static str, &'static str)]) -> Shell {
    Shell::read(files)
}

#[test]
fn a_name_that_nothing_defines_is_found() {
    let text = r#"
        WF_SET=1 # $WF_IN_A_COMMENT
        wf_outer() {
          local own=$HOME
          echo "$WF_SET $own ${WF_PLAIN-} ${#WF_LENGTH[@]} $((WF_SUM + 1)) $SLRUM_JOB_ID" '$WF_QUOTED'
          wf_inner && wf_absent "$WF_DRIVERS"
        }
        wf_inner() { for forgotten in "$own"; do :; done; }
    "#;
    let files = [("a.sh", text), ("driver/b.sh", "WF_DRIVERS=1")];
    assert_eq!(
        shell(&files).unset_names(),
        [
            "a: `forgotten` is no local of its function",
            "a: `own` is no local of its function",
            "a: nothing defines `SLRUM_JOB_ID`",
            "a: nothing defines `WF_DRIVERS`",
            "a: nothing defines `WF_LENGTH`",
            "a: nothing defines `WF_PLAIN`",
            "a: nothing defines `WF_SUM`",
            "a: nothing defines `wf_absent`",
        ]
    );
}

#[test]
fn a_missing_requires_is_found() {
    let uses = "# requires: near\n# if-present: optional idle\n\n\
        wf_far; wf_optional; wf_behind; x=$(wf_called $WF_READ); wf_far wf_handed settle";
    let files = [
        ("a.sh", uses),
        ("near.sh", "# requires: far\n"),
        ("far.sh", "wf_far() { :; }"),
        ("optional.sh", "# requires: behind\n\nwf_optional() { :; }"),
        ("behind.sh", "wf_behind() { :; }"),
        ("idle.sh", "settle() { :; }"),
        ("b.sh", "WF_READ=1; wf_called() { :; }; wf_handed() { :; }"),
    ];
    assert_eq!(
        shell(&files).missing_requires(),
        [
            "a: `WF_READ` needs `# requires: b`",
            "a: `wf_behind` needs `# requires: behind`",
            "a: `wf_called` needs `# requires: b`",
            "a: `wf_handed` needs `# requires: b`",
            "a: `# if-present: idle` is needless",
        ]
    );
}

#[test]
fn a_second_file_that_assigns_a_global_is_found_however_it_does_so() {
    let complaints = |text| shell(&[("a.sh", "WF_X= REPLY="), ("b.sh", text)]).shared_globals();
    for text in [
        "f() { true && WF_X=1; }",
        "WF_X+=(1)",
        "WF_X[key]=1",
        "f() { declare -gA WF_X=(); }",
        "export WF_X=1",
        "unset 'WF_X[-1]'",
        "read -r -u 3 _ WF_X",
        "mapfile -td '' WF_X",
        "printf -v WF_X %s 1",
        "for WF_X in 1; do :; done",
        "((++WF_X))",
        "echo $((WF_X += 2))",
        ": ${WF_X:=1}",
        "exec {WF_X}>&1",
        "coproc WF_X { :; }",
        "trap 'WF_X=1' TERM",
        "wf_push WF_X 1",
        "# embed: WF_X b.awk",
    ] {
        assert_eq!(
            complaints(text),
            ["`WF_X` is assigned in a and b"],
            "{text}"
        );
    }
    for text in [
        "REPLY=$WF_X",
        "export WF_X",
        "((WF_X == 1))",
        "exec {WF_X}>&-",
        "read -u WF_X",
        "echo WF_X=1",
    ] {
        assert_eq!(complaints(text), [""; 0], "{text}");
    }
}

#[test]
fn a_second_body_in_one_script_is_found() {
    let files = [
        ("a.sh", "one() { :; }; two() { :; }; apart() { :; }"),
        ("b.sh", "patch() { eval 'one() { :; }'; two() { :; }; }"),
        ("shared.sh", "three() { :; }"),
        (
            "driver/main.sh",
            "# requires: shared\n\nthree() { :; }; apart() { :; }",
        ),
    ];
    assert_eq!(
        shell(&files).double_bodies(),
        [
            "`one` has a body in a and b",
            "`three` has a body in shared and driver/main",
            "`two` has a body in a and b",
        ]
    );
}

#[test]
fn a_cycle_in_the_driver_is_found() {
    let files = [
        ("driver/main.sh", "# requires: driver/a"),
        ("driver/a.sh", "# requires: driver/b"),
        ("driver/b.sh", "# requires: driver/leaf driver/a"),
        ("driver/leaf.sh", ""),
    ];
    assert_eq!(
        shell(&files).driver_cycles(),
        [
            "driver/a: its requires lead back to it",
            "driver/b: its requires lead back to it",
        ]
    );
}
