//! Files of values as people write them.

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::support::Repo;

const PRINTS_VARS: &str = r#"
    - env: { ALL: '${{ toJSON(vars) }}' }
      run: echo "$ALL" >>"$TRACE"
"#;

fn vars_seen(repo: &Repo) -> BTreeMap<String, String> {
    serde_json::from_str(&repo.trace().join("\n")).expect("toJSON gives JSON")
}

/// Words of a shell, in every kind of quoting.
fn word() -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        r"[a-c0-9=#%+/.,@*?!^\]\[-]{1,3}",
        r#"\\[ a"'$\\#;\n]"#,
        r#"'[a "$`\\#;\n]{0,4}'"#,
        r#""([a '#;<\n]|\\[a"$`\\\n']|\$ |\$\{FIRST\}){0,4}""#,
        r"\$FIRST/",
    ];
    vec(piece, 0..4).prop_map(|pieces| pieces.concat())
}

#[test]
fn an_export_line_is_read_as_bash_reads_it() {
    let line = (word(), "( # note 'a|;| |)");
    let lines = vec(line, 150).new_tree(&mut TestRunner::deterministic());
    let mut text = "export FIRST='a  b' HERE=~/x:~:a~\n".to_owned();
    for (index, (word, end)) in lines.unwrap().current().iter().enumerate() {
        text += &format!("export V{index}={word}{end}\n");
    }
    let repo = Repo::new();
    repo.write("values", &text);
    repo.steps(PRINTS_VARS);
    repo.run_here(&["VARS=../../values"])
        .succeeds()
        .never_says("warning");

    let seen = vars_seen(&repo);
    assert_eq!(seen.len(), 152);
    let of_bash = repo.run("bash", &["-c", ". ./values; env -0"]).stdout;
    let entries = of_bash.split('\0').filter_map(|it| it.split_once('='));
    let of_bash: BTreeMap<_, _> = entries.collect();
    for (name, value) in &seen {
        assert_eq!(value, of_bash[name.as_str()], "{name} in\n{text}");
    }
}

#[test]
fn an_export_line_that_would_run_or_lose_something_is_refused_without_its_value() {
    let repo = Repo::new();
    repo.steps(PRINTS_VARS);
    repo.commit();
    repo.build(&[]).succeeds();
    for (value, cause) in [
        ("$(touch plum)", "is not carried out"),
        ("\"`touch plum`\"", "is not carried out"),
        ("a$plum", "not set"),
        ("a plum", "quote a value that has blanks"),
        ("a&plum", "is more than an `export`"),
        ("'plum", "ends inside a quote"),
    ] {
        repo.write("values", &format!("# A note.\nexport A={value}\n"));
        repo.make("main", &["local", "SECRETS=../../values"])
            .fails()
            .says("line 2 of SECRETS=../../values")
            .says(cause)
            .never_says("plum");
    }
}

#[test]
fn any_other_line_keeps_its_quotes_and_comment_with_a_warning() {
    let repo = Repo::new();
    let text = "A=\"b\"\nB=3 # note\nC='c' # note\nD=a#b\nE={\"a\": 1}\nF<<END\n\"f\"\nEND\n";
    repo.write("values", text);
    repo.steps(PRINTS_VARS);
    let ran = repo.run_here(&["VARS=../../values"]).succeeds();
    assert_eq!(ran.text().matches("warning").count(), 3, "{ran}");
    ran.says("A in VARS=../../values includes its quotes")
        .says("B in VARS=../../values includes what looks like a comment")
        .says("C in VARS=../../values includes its quotes");
    let values: Vec<_> = vars_seen(&repo).into_values().collect();
    let expected = r#""b"|3 # note|'c' # note|a#b|{"a": 1}|"f""#;
    assert_eq!(values.join("|"), expected);
}

#[test]
fn a_secret_is_masked_without_its_quotes_and_comment_too() {
    let repo = Repo::new();
    repo.write("values", "A=\"plum-one\"\nB=plum-two # note\n");
    repo.steps(
        r#"
        - env: { A: '${{ secrets.A }}', B: '${{ secrets.B }}' }
          run: |
            eval "echo bare $A $B"
            echo "$A $B" >>"$TRACE"
        "#,
    );
    repo.run_here(&["SECRETS=../../values"])
        .succeeds()
        .says("bare *** ***")
        .never_says("plum");
    assert_eq!(repo.trace(), ["\"plum-one\" plum-two # note"]);
}
