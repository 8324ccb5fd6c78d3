use super::*;
use crate::shell::Place;

const HOSTILE: &[&str] = &[
    "'",
    "\"",
    "\\",
    "`",
    "$",
    "\n",
    " ",
    ";",
    "#",
    ")",
    "}",
    "-v ",
    "-c ",
    "é",
    "$(touch ran)",
    "`touch ran`",
    "a[$(>ran)]",
    "; touch ran;",
    "\ntouch ran\n",
    "$HOME",
];

/// Scripts that print `[value]`, with the place of their expression.
const DELIVERING: &[(&str, Place)] = &[
    ("x=§; printf '[%s]' \"$x\"", Place::Bare),
    ("export x=[§]; printf %s \"$x\"", Place::Bare),
    ("printf %s \"[§]\"", Place::Double),
    ("printf %s \"${unset:-[§]}\"", Place::Double),
    ("printf %s \"$(printf %s '[§]')\"", Place::Single),
    ("x=`printf %s \"[§]\"`; printf %s \"$x\"", Place::Double),
    (
        "x=$(\n# it's\nprintf %s \"[§]\"); printf %s \"$x\"",
        Place::Double,
    ),
    ("printf %s $'[§\\x5d'", Place::Ansi),
    ("head -c -1 <<E\n[§]\nE", Place::Heredoc),
    ("head -c -1 <<-E\n\t$(printf %s '[§]')\n\tE", Place::Single),
    ("printf %s \"$(cat <<'E'\n[§]\nE\n)\"", Place::Literal),
    ("bash -c 'printf %s \"$1\"' - \"[§]\"", Place::Double),
    ("env x=\"[§]\" bash -c 'printf %s \"$x\"'", Place::Double),
    ("timeout -s KILL 9 printf %s \"[§]\" | cat", Place::Double),
    ("f() { printf %s \"$1\"; }; f '[§]'", Place::Single),
];

/// Scripts that would run some value, were it put in a variable.
const EVALUATING: &[&str] = &[
    "§ a",
    "\"§\"",
    "echo \\§",
    "echo \"$§\"",
    "echo $'\\§'",
    "eval \"echo §\"",
    "command eval echo '§'",
    "eval \"$(echo \"§\")\"",
    "trap 'echo §' EXIT",
    "bash -c \"echo §\"",
    "/bin/sh -ec 'echo §'",
    "bash -eo pipefail -c 'echo §'",
    "bash $FLAGS -c 'echo §'",
    "docker run --rm image bash -lc 'echo §'",
    "python3.11 -W ignore -c \"print('§')\"",
    "$PYTHON -c \"print('§')\"",
    "python §",
    "perl -e 'print' -e '§'",
    "awk -v a=b '{ print \"§\" }'",
    "sed -i 's/a/§/' file",
    "make NAME=\"§\"",
    "ssh host echo \"§\"",
    "sudo -u nobody §",
    "env A=§ true",
    "timeout 5 \"§\"",
    "srun -p gpu -N $N \"§\"",
    "bash <<E\necho §\nE",
    "bash -s argument <<'E'\necho §\nE",
    "python - <<'E'\nprint('§')\nE",
    "cat <<E | tr a b | sudo sh\necho §\nE",
    "sh <<< \"§\"",
    "echo \"§\" | { cd /; sh; }",
    "echo \"§\" > >(sh)",
    "echo \"§\" | xargs -I{} sh -c 'echo {}'",
    "source <(echo \"§\")",
    "cat > job.sh <<E\necho §\nE",
    "echo \"§\" | tee \"$DIR/run\"; bash < \"${DIR}/run\"",
    "echo \"§\" > run; ./run",
    "a=\"§\"; b=\"echo $a\"; eval \"$b\"",
    "export a=\"§\"; $a",
    "a=\"§\"; echo $((a + 1))",
    "for a in §; do (( a )); done",
    "while read -r a; do eval \"$a\"; done <<< \"§\"",
    "printf -v a %s \"§\"; eval \"$a\"",
    "f() { eval \"$1\"; }; f \"§\"",
    "f() { echo \"§\"; }; eval \"$(f)\"",
    "set -- \"§\"; sh -c \"$*\"",
    "[[ -v § ]]",
    "[ § = a ]",
    "test -v \"§\"",
    "declare -i a; a=\"§\"",
    "declare -a a=\"§\"",
    "export \"§\"",
    "read \"§\"",
    "printf \"§\" a",
    "echo \"${a/b/§}\"",
    "echo \"${a:-'§'}\"",
    "a=\"§\"; echo \"${!a}\"",
    "a=\"§\"; echo \"${a@P}\"",
    "BASH_ENV=\"§\" bash file",
    "echo >& \"§\"",
    "echo `echo \\\"§\\\"`",
    "echo `cat <<'E'\n§\nE\n`",
    "cat <<'THE END'\n§\nTHE END",
    "declare -A a; echo \"${a[§]}\"",
    "(( $(grep -c \"§\" file) ))",
    "cat <<§\na",
    "echo \"§",
];

fn places(text: &str) -> Vec<Place> {
    script(text).places()
}

/// Fills the one expression of a script as the runtime does for an untrusted value.
fn filled(text: &str, place: Place, value: &str) -> String {
    let replacement = match place {
        Place::Bare | Place::Double | Place::Heredoc => "${VALUE}",
        Place::Single => "'\"${VALUE}\"'",
        Place::Ansi => "'\"${VALUE}\"$'",
        Place::Literal => value,
        Place::Comment | Place::Number | Place::Plain => "",
    };
    text.replace('§', replacement)
}

#[test]
fn each_expression_has_its_place() {
    use Place::{Bare, Comment, Double, Literal, Number, Single};
    let text = "a § \"§\" '§' $((§ + 1)) # '§\ncat <<\\E\n§\nE\n(( § )); b > §";
    let expected = [Bare, Double, Single, Number, Comment, Literal, Number, Bare];
    assert_eq!(places(text), expected);
}

#[test]
fn quotes_inside_an_expression_mean_nothing() {
    let text = "echo ${{ env.A || '\"' }} §";
    assert_eq!(places(text), [Place::Bare, Place::Bare]);
}

#[test]
fn braces_that_are_mere_text_keep_the_places_in_step() {
    use crate::expr::Part;
    let expression = Template::parse("${{ env.X }}").unwrap().parts()[0].clone();
    let template = Template::from_iter([Part::Text("echo '${{' ".to_owned()), expression]);
    assert_eq!(
        Script::parse(&template).places(),
        [Place::Plain, Place::Bare]
    );
}

#[test]
fn everyday_scripts_take_any_value() {
    let texts = [
        "for file in §; do flake8 \"$file\"; done",
        "python -u train.py -c \"§\"",
        "python -m pytest §",
        "echo \"§\" | python check.py",
        "echo § | xargs flake8",
        "bash ci/test.sh §",
        "if [ \"§\" = main ]; then eval \"$other\"; fi",
        "[[ § == *wip* && $n -gt 1 ]]",
        "for file in §; do [ `basename $file` = setup.py ]; done",
        "case § in a) ;; esac",
        "echo \"title=§\" >> \"$GITHUB_OUTPUT\"",
        "printf 'title: §\\n'",
        "jq -n --arg title \"§\" '$title'",
        "echo '§' | jq .title",
        "srun --job-name=\"§\" python train.py",
        "title=\"§\"; (( ${#title} < 70 ))",
    ];
    for text in texts {
        assert_ne!(places(text), [Place::Plain], "{text}");
    }
}

#[test]
fn text_that_is_evaluated_again_must_be_plain() {
    let missed: Vec<_> = EVALUATING
        .iter()
        .filter(|text| places(text) != [Place::Plain])
        .collect();
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
fn arithmetic_takes_only_numbers() {
    let texts = [
        "[[ \"§\" -eq 1 ]]",
        "let \"a = §\"",
        "a[§]=1",
        "a=([§]=1)",
        "echo \"${a[§]}\"",
        "echo \"${a:§}\"",
        "declare -i a=§",
    ];
    for text in texts {
        assert_eq!(places(text), [Place::Number], "{text}");
    }
}

#[test]
fn hostile_values_arrive_unchanged() {
    for (text, place) in DELIVERING {
        assert_eq!(places(text), [*place], "{text}");
        for_all(12, joined(HOSTILE, 8), |value| {
            let expected = (format!("[{value}]"), false);
            assert_eq!(
                bash(&filled(text, *place, &value), &value),
                expected,
                "{text}"
            );
        });
    }
}

/// Wraps an expression in random layers of syntax, and lets bash judge the place it is given.
#[test]
fn no_mixture_of_quotes_lets_a_value_run() {
    const LAYERS: &[&str] = &[
        "\"§\"",
        "'§'",
        "$'§'",
        "\\§",
        "$§",
        "a§",
        "\\\"§",
        "\\'§",
        "${u:-§}",
        "${PWD#§}",
        "${PWD:§}",
        "$((§))",
        "$(echo §)",
        "`echo §`",
        "$(eval §)",
        "$([ § ])",
        "$(x=§; ((x)))",
        "$(: #§\n)",
        "$(cat <<E\n§\nE\n)",
        "$(cat <<'Q'\n§\nQ\n)",
        "$(case § in a) esac)",
    ];
    let value = "-v a[$(>ran)] -o '$(>ran)' -o \"`>ran`\"\n>ran";
    let layers = prop::collection::vec(prop::sample::select(LAYERS), 1..5);
    for_all(400, layers, |layers| {
        let wrap = |text: String, layer: &&str| text.replace('§', layer);
        let text = layers.iter().fold("echo §".to_owned(), wrap);
        let (_, ran) = bash(&filled(&text, places(&text)[0], value), value);
        assert!(!ran, "{text}");
    });
}
