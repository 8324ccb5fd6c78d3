use super::*;
use crate::shell::{Edit, Part};

/// Each command's text as written, joined by ` | `.
fn commands(text: &str) -> String {
    let script = script(text);
    assert_eq!(script.error(), None, "{text}");
    let written = script
        .commands()
        .iter()
        .map(|command| &script.text()[command.range.clone()]);
    written.collect::<Vec<_>>().join(" | ")
}

/// The first command's assignments and words, with their expansions in angle brackets.
fn words(text: &str) -> Vec<String> {
    let script = script(text);
    let command = &script.commands()[0];
    let assignments = command.assignments.iter();
    assignments
        .map(|assignment| format!("{}:={}", assignment.name, show(&assignment.value.parts)))
        .chain(command.words.iter().map(|word| show(&word.parts)))
        .collect()
}

fn show(parts: &[Part]) -> String {
    let show_part = |part: &Part| match part {
        Part::Text(text) => text.clone(),
        Part::Variable { name, default, .. } => match default {
            Some(default) => format!("<{name} or {}>", show(default)),
            None => format!("<{name}>"),
        },
        Part::Elements { name, .. } => format!("<all {name}>"),
        Part::Expression { expr, .. } => format!("<{expr}>"),
        Part::Arithmetic(parts) => format!("<sum {}>", show(parts)),
        Part::Array(words) | Part::OneOf(words) => format!("<{} words>", words.len()),
        Part::Unknown { .. } => "<?>".to_owned(),
    };
    parts.iter().map(show_part).collect()
}

#[test]
fn commands_are_found_in_every_construct() {
    let cases = [
        (
            "a 1; b && c || ! d | e |& f &\ng",
            "a 1 | b | c | d | e | f | g",
        ),
        (
            "if a; then b; elif c\nthen d; else e; fi >f",
            "a | b | c | d | e",
        ),
        ("while a; do b; done; until c; do d; done", "a | b | c | d"),
        (
            "for x in 1 2; do a; done; for ((;;)) { b; }",
            "x in 1 2 | a | b",
        ),
        ("case $x in (a|b) c;; *) d;& e) esac", "c | d"),
        (
            "f() { a; }; function g { b; }; ( (c) ); time -p d",
            "a | b | c | d",
        ),
        ("a \"$(b `c`)\" <(d)", "a \"$(b `c`)\" <(d) | b `c` | c | d"),
        (
            "x=$(case a in a) b;; esac)",
            "x=$(case a in a) b;; esac) | b",
        ),
        ("x=$(\n# it's\na)", "x=$(\n# it's\na) | a"),
        (
            "a ${x:-$(b)} $((1 << $(c)))",
            "a ${x:-$(b)} $((1 << $(c))) | b | c",
        ),
        ("[[ a =~ ^(b| c)$ && ( -n $(d) ) ]] && e", "d | e"),
        ("a <<E | b # c\nsrun 'x\n$(d)\nE\ne", "a <<E | b | d | e"),
        (
            "a <<-'E' <<F\n\t$(b)\n\tE\nc\\\nF\nF\nd",
            "a <<-'E' <<F | d",
        ),
        (
            "é \\\n  ü 2>&1 # x\nls !(a|b)",
            "é \\\n  ü 2>&1 | ls !(a|b)",
        ),
        (
            "echo done fi }; a#b 99999999999>f",
            "echo done fi } | a#b 99999999999>f",
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(commands(text), expected);
    }
}

#[test]
fn words_lose_their_quotes_and_keep_their_expansions() {
    assert_eq!(
        words(r#"A=$B/${C}/d P+=:x run 'a b'"c\"\d"\ e >log $'\t' "" -n"§"x $1$"#),
        [
            "A:=<B>/<C>/d",
            "P:=<P or >:x",
            "run",
            r#"a bc"\d e"#,
            "\t",
            "",
            "-n<env.X>x",
            "<1>$"
        ]
    );
    assert_eq!(
        words(r#"A=(1 "2 3") ${N:-$M} "${A[@]}" ${#A} ${F%.*} $((2*N))"#),
        [
            "A:=<2 words>",
            "<N or <M>>",
            "<all A>",
            "<?>",
            "<?>",
            "<sum 2*N>"
        ]
    );
}

#[test]
fn a_command_knows_whether_it_surely_runs_and_is_waited_for() {
    let script = script("a; b || c; if d; then e & fi; { f; } &\ng() { h; }");
    let programs = |test: fn(&crate::shell::Command) -> bool| -> String {
        let chosen = script.commands().iter().filter(|command| test(command));
        chosen.filter_map(|command| command.program()).collect()
    };
    assert_eq!(programs(|command| command.conditional), "ceh");
    assert_eq!(programs(|command| command.background), "ef");
}

#[test]
fn edits_leave_the_rest_byte_for_byte() {
    let script = script("é  run\t--a=§ \\\n --b=§ # c\n");
    let words = &script.commands()[0].words;
    let edit = |range, text: &str| Edit {
        range,
        text: text.to_owned(),
    };
    let edits = [
        edit(words[2].range.clone(), "--a=1"),
        edit(words[1].range.start..words[1].range.start, "each "),
    ];
    assert_eq!(
        script.edit(&edits).to_string(),
        "é  each run\t--a=1 \\\n --b=${{ env.X }} # c\n"
    );
}

#[test]
fn a_broken_script_says_why_and_stays_as_written() {
    let problem = |text: &str| script(text).error().unwrap().to_string();
    assert_eq!(problem("echo 'a"), "expected `'`");
    assert_eq!(problem("a\nfi\nb"), "unexpected `fi`");
    assert_eq!(problem("a &&"), "it ends in the middle of a command");

    let broken = script("srun a; echo \"§");
    assert!(broken.commands().is_empty());
    assert_eq!(broken.edit(&[]).to_string(), broken.text());
}

#[test]
fn deep_nesting_is_refused() {
    for opener in [
        "( ",
        "(",
        "$(",
        "\"$(",
        "${a:-",
        "${a[",
        "$((",
        "{ ",
        "case a in a) ",
        "f()",
    ] {
        let deep = script(&opener.repeat(20_000));
        let problem = deep.error().unwrap().to_string();
        assert!(
            opener == "(" || problem.contains("64 levels"),
            "{opener}: {problem}"
        );
    }
}

#[test]
fn conda_is_noticed_by_name_or_behind_a_script() {
    for text in [
        "conda list",
        "$CONDA_RUN a",
        "source activate x",
        "bash ci/test.sh",
        "'mamba",
    ] {
        assert!(script(text).uses_conda(), "{text}");
    }
    for text in ["echo secondary", "python train.py", "echo $ANACONDAS"] {
        assert!(!script(text).uses_conda(), "{text}");
    }
}

#[test]
fn any_text_is_read_without_a_panic() {
    const PIECES: &[&str] = &[
        "§", "é", "a", "E", "1", " ", "\t", "\n", "\\", "'", "\"", "`", "$", "$(", "$((", "${a",
        "$[", "(", ")", "))", "{ ", "}", "[", "]", "[[ ", " ]]", " =~ ", "<<", "<<-", "<", ">",
        "|", "&", ";", ";;", "#", "=", ":", "-", "!", "@", "if ", "then ", "fi", "for ", " in ",
        "do ", "done", "case ", "esac", "eval ", "bash ", "env ", "read ", "printf ", "jq ",
    ];
    for_all(20_000, joined(PIECES, 14), |text| {
        let Ok(template) = Template::parse(&text.replace('§', "${{ env.X }}")) else {
            return;
        };
        let script = Script::parse(&template);
        assert_eq!(script.places().len(), text.matches('§').count());
        assert_eq!(script.edit(&[]).to_string(), template.to_string());
        for word in script.commands().iter().flat_map(|command| &command.words) {
            assert!(script.text().get(word.range.clone()).is_some());
        }
    });
}
