//! What the shell's own commands evaluate, and which variables they set.

use super::Effects;
use crate::shell::parse::Target;
use crate::shell::{Command, Part, Word};

pub(super) fn examine(command: &Command, effects: &mut Effects) {
    for assignment in &command.assignments {
        effects.flow(&assignment.range, Target::Variable(assignment.name.clone()));
    }

    let is_prefix =
        |word: &&Word| matches!(word.literal(), Some("command" | "builtin" | "-p" | "--"));
    let skipped = command.words.iter().take_while(is_prefix).count();
    let Some((name, arguments)) = command.words[skipped..].split_first() else {
        return;
    };

    match name.literal().unwrap_or_default() {
        "eval" | "trap" | "alias" | "unset" | "wait" | "getopts" | "compgen" | "complete"
        | "bind" | "enable" | "fc" | "hash" | "jobs" => effects.evaluate(arguments),
        "let" => {
            effects.evaluate(arguments);
            effects.arithmetic.push(command.range.clone());
        }
        "source" | "." => source(command, arguments, effects),
        "export" | "declare" | "typeset" | "local" | "readonly" => declare(arguments, effects),
        "read" | "mapfile" | "readarray" => read(command, arguments, effects),
        "printf" => printf(command, arguments, effects),
        "test" | "[" => test(arguments, effects),
        "set" => effects.flow(&command.range, Target::Variable("@".to_owned())),
        _ => {}
    }
}

fn source(command: &Command, arguments: &[Word], effects: &mut Effects) {
    let is_dashes = |word: &&Word| word.literal() == Some("--");
    let file = arguments.iter().find(|word| !is_dashes(word));
    effects.evaluate(file);
    if file.is_some_and(|file| file.prefix().starts_with("/dev/")) {
        effects.evaluate_input(command);
    }
}

fn declare(arguments: &[Word], effects: &mut Effects) {
    let has_option = |letters: [char; 2]| {
        let mut options = arguments.iter().filter_map(Word::literal);
        options.any(|option| option.starts_with('-') && option.contains(letters))
    };
    // An integer is arithmetic, a reference may have a subscript, and an array is parsed again.
    let computed = has_option(['i', 'n']);
    let array = has_option(['a', 'A']);

    for word in arguments {
        if computed {
            effects.evaluate([word]);
            effects.arithmetic.push(word.range.clone());
        }
        let Some(assignment) = word.as_assignment() else {
            effects.evaluate([word]);
            continue;
        };
        if array && !matches!(word.parts.last(), Some(Part::Array(_))) {
            effects.evaluate([word]);
        }
        effects.flow(&word.range, Target::Variable(assignment.name));
    }
}

fn read(command: &Command, arguments: &[Word], effects: &mut Effects) {
    effects.evaluate(arguments);
    let names = arguments.iter().filter_map(Word::literal);
    for name in names.chain(["REPLY", "MAPFILE"]) {
        effects.flow(&command.range, Target::Variable(name.to_owned()));
    }
    let has_callback = arguments.iter().any(|word| word.prefix().starts_with("-C"));
    if has_callback {
        effects.evaluate_input(command);
    }
}

/// `-v` takes a name, which may have a subscript. A format that starts unknown could be `-v`.
fn printf(command: &Command, arguments: &[Word], effects: &mut Effects) {
    let Some(first) = arguments.first() else {
        return;
    };
    match (first.literal(), arguments.get(1)) {
        (Some("-v"), Some(name)) => {
            effects.evaluate([name]);
            let variable = name.prefix().split('[').next().unwrap_or_default();
            effects.flow(&command.range, Target::Variable(variable.to_owned()));
            effects.evaluate(arguments.get(2).filter(|format| could_be_option(format)));
        }
        _ if could_be_option(first) => effects.evaluate(arguments.iter().take(2)),
        _ => {}
    }
}

fn could_be_option(word: &Word) -> bool {
    word.literal().is_none() && (word.prefix().is_empty() || word.prefix().starts_with('-'))
}

/// `-v` takes a name here too, and an unquoted expression could hold both.
fn test(arguments: &[Word], effects: &mut Effects) {
    effects.evaluate(
        arguments
            .iter()
            .filter(|word| word.parts.iter().any(is_bare)),
    );
    for pair in arguments.windows(2) {
        if matches!(pair[0].literal(), None | Some("-v")) {
            effects.evaluate([&pair[1]]);
        }
    }
}

fn is_bare(part: &Part) -> bool {
    match part {
        Part::Expression { quoted, .. } => !quoted,
        Part::Variable { default, .. } => default.iter().flatten().any(is_bare),
        _ => false,
    }
}
