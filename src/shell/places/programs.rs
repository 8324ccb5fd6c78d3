//! Which words of a command name a program, or are code for one.

use super::Effects;
use crate::shell::parse::Target;
use crate::shell::{Command, Word};

#[derive(Clone, Copy)]
enum Kind {
    /// Its first operand is code, or a file of code. Without one it runs its input.
    Interpreter,
    /// Any of its arguments could be code, and so could its input.
    Evaluator,
    /// Any of its arguments could be code, but its input is data.
    Filter,
    /// It starts the command that follows its options.
    Wrapper,
}

const INTERPRETERS: &str = "sh bash dash ash ksh zsh csh tcsh fish python pypy ipython node";

const EVALUATORS: &str = "ssh su runuser sg at batch crontab sbatch watch parallel pdsh clush \
    tmux screen script flock perl ruby php lua julia R Rscript pwsh powershell tclsh expect gdb \
    ed ex vi vim psql mysql sqlite bc dc";

const FILTERS: &str = "awk gawk mawk sed jq yq make gmake";

const WRAPPERS: &str = "env sudo doas exec command builtin time timeout nice ionice nohup setsid \
    stdbuf taskset numactl chroot unshare strace xargs -exec -execdir srun salloc mpirun mpiexec \
    wf-each-node";

/// The options of shells, Python and Node whose value is the next word.
const OPTIONS_WITH_VALUES: &str =
    "-W -X -r --rcfile --init-file --require --import --loader --input-type";

pub(super) fn examine(command: &Command, effects: &mut Effects) {
    let Some((name, arguments)) = command.words.split_first() else {
        return;
    };
    if name.literal().is_none() {
        effects.evaluate([name]);
    }
    match name.file_name() {
        Some("echo" | "printf" | "test" | "[") => return,
        Some("tee") => {
            for file in arguments {
                effects.flow(&command.range, Target::File(file.clone()));
            }
        }
        Some(_) => {}
        // `$PYTHON` and `$LAUNCHER` could be anything.
        None => effects.evaluate(up_to_operand(arguments)),
    }

    // Too many programs start others to list them all, so any word may name a program.
    let is_fed_words = command
        .words
        .iter()
        .any(|word| word.file_name() == Some("xargs"));
    let mut rest = command.words.as_slice();
    while let Some((word, after)) = rest.split_first() {
        let Some(kind) = word.file_name().and_then(kind_of) else {
            rest = after;
            continue;
        };
        let covered = examine_program(kind, command, after, effects);
        if is_fed_words && !matches!(kind, Kind::Wrapper) {
            effects.evaluate_input(command);
        }
        rest = &after[covered..];
    }
}

fn kind_of(program: &str) -> Option<Kind> {
    let unversioned = program.trim_end_matches(|end: char| end.is_ascii_digit() || end == '.');
    let kinds = [
        (INTERPRETERS, Kind::Interpreter),
        (EVALUATORS, Kind::Evaluator),
        (FILTERS, Kind::Filter),
        (WRAPPERS, Kind::Wrapper),
    ];
    let found = kinds
        .into_iter()
        .find(|(names, _)| lists(names, unversioned));
    found.map(|(_, kind)| kind)
}

fn lists(names: &str, name: &str) -> bool {
    names.contains(name) && names.split_ascii_whitespace().any(|listed| listed == name)
}

/// Returns how many of the arguments need no further look.
fn examine_program(
    kind: Kind,
    command: &Command,
    arguments: &[Word],
    effects: &mut Effects,
) -> usize {
    match kind {
        Kind::Interpreter => {
            let code = up_to_operand(arguments);
            effects.evaluate(code);
            if reads_code_from_input(code) {
                effects.evaluate_input(command);
            }
            code.len()
        }
        Kind::Evaluator => {
            effects.evaluate(arguments);
            effects.evaluate_input(command);
            arguments.len()
        }
        Kind::Filter => {
            filter(arguments, effects);
            arguments.len()
        }
        Kind::Wrapper => wrapper(command, arguments, effects),
    }
}

/// An interpreter's options and the word after them. What follows are the code's own arguments.
fn up_to_operand(arguments: &[Word]) -> &[Word] {
    let mut is_value = false;
    for (index, word) in arguments.iter().enumerate() {
        let text = word.prefix();
        let is_option = text.starts_with(['-', '+']) && word.literal() != Some("-");
        // An unquoted variable may hold options, or nothing.
        let is_uncertain = text.is_empty() && word.splits();
        if !is_option && !is_value && !is_uncertain {
            return &arguments[..=index];
        }
        is_value = is_option && (text.ends_with(['o', 'O']) || lists(OPTIONS_WITH_VALUES, text));
    }
    arguments
}

fn reads_code_from_input(code: &[Word]) -> bool {
    let Some((operand, options)) = code.split_last() else {
        return true;
    };
    let is_short = |text: &&str| text.starts_with(['-', '+']) && !text.starts_with("--");
    let mut short_options = options.iter().map(Word::prefix).filter(is_short);
    let last_option = options.last().map(Word::prefix).unwrap_or_default();

    operand.prefix().starts_with(['-', '+'])
        || operand.prefix().starts_with("/dev/")
        || operand.file_name().is_none()
        || last_option.ends_with(['o', 'O'])
        || lists(OPTIONS_WITH_VALUES, last_option)
        || short_options.any(|option| option.contains(['s', 'i']))
}

/// The values of `jq --arg NAME VALUE` and `awk -v NAME=VALUE` are data.
fn filter(arguments: &[Word], effects: &mut Effects) {
    for (index, word) in arguments.iter().enumerate() {
        let before = |distance| arguments[index.checked_sub(distance)?].literal();
        let is_data = matches!(before(2), Some("--arg" | "--argjson"))
            || (before(1) == Some("-v") && word.as_assignment().is_some());
        if !is_data || word.splits() {
            effects.evaluate([word]);
        }
    }
}

/// Any word could be the wrapped program, up to the first that cannot be an option's value.
fn wrapper(command: &Command, arguments: &[Word], effects: &mut Effects) -> usize {
    let mut may_be_value = false;
    for (index, word) in arguments.iter().enumerate() {
        let text = word.prefix();
        let is_option = text.starts_with('-');
        let is_setting = text.contains('=');
        let is_number = text.starts_with(|first: char| first.is_ascii_digit());

        if let Some(name) = word.file_name()
            && !(is_option || is_setting || is_number)
            && (!may_be_value || kind_of(name).is_some())
        {
            effects.evaluate(arguments[index..].first());
            return index;
        }

        // `env -S` splits its value into a command.
        let is_command_line = text.starts_with("-S") || text.starts_with("--split-string");
        if !is_setting || word.splits() || is_command_line {
            effects.evaluate([word]);
        }
        if let Some(assignment) = word.as_assignment() {
            effects.flow(&word.range, Target::Variable(assignment.name));
        }
        let has_value = is_setting || text.ends_with(|last: char| last.is_ascii_digit());
        may_be_value =
            (is_option && !has_value) || (word.literal().is_none() && !is_setting && !may_be_value);
    }
    // With no program named, the command comes from the input, or is a shell that reads it.
    effects.evaluate_input(command);
    arguments.len()
}
