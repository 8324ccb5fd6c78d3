//! On one node, a fixed port would be shared with any other job that lands there.

use std::ops::Range;

use super::call::{Arg, Call};
use super::findings::Findings;
use super::flags::{Flag, Flags};
use crate::diagnostic::{Code, Diagnostic};

const OWN: &str = "\"$PET_MASTER_PORT\"";

/// For a launcher that listens on 29500 unless `option` names another port. `args` follow its name.
pub fn use_own(call: &Call, args: &[Arg], flags: &Flags, option: &str, findings: &mut Findings) {
    if call.within.wrapper {
        return;
    }
    let advice = format!("use `{option}={OWN}`, which is a port of the job's own");
    match flags.get(&option.trim_start_matches('-').replace('_', "-")) {
        Some(flag) if is_fixed(flag) => replace(call, flag, "", &advice, findings),
        Some(_) => {}
        None => {
            // It comes first, so that a port among words that are not known still wins.
            let last_of_name = call.args[..call.args.len() - args.len()].last();
            let last_of_name = last_of_name.filter(|arg| is_spelt_out(arg, findings));
            if let Some(word) = editable(call, last_of_name, &advice, findings) {
                findings.replace(word.end..word.end, format!(" {option}={OWN}"));
            }
        }
    }
}

/// A variable that holds the launcher's name may at other times hold another program's.
fn is_spelt_out(arg: &Arg, findings: &Findings) -> bool {
    let word_and_name = arg.word.clone().zip(arg.value.file_name());
    word_and_name.is_some_and(|(word, name)| findings.script.text()[word].contains(name))
}

/// Whether the flag's value is, or ends in, a port that the script chooses.
pub fn is_fixed(flag: &Flag) -> bool {
    let value = flag.value.as_ref();
    let port = value.and_then(|value| value.split(&[':']).pop());
    port.is_some_and(|port| port.text().is_some_and(|port| port != "0"))
}

/// Makes `host` and the job's own port the flag's value.
pub fn replace(call: &Call, flag: &Flag, host: &str, advice: &str, findings: &mut Findings) {
    let Some(word) = editable(call, flag.args.last(), advice, findings) else {
        return;
    };
    match flag.args {
        [_] => findings.replace(word, format!("{}={host}{OWN}", flag.written)),
        _ => findings.replace(word, format!("{host}{OWN}")),
    }
}

/// Puts `text` and the job's own port after the flag.
pub fn append(call: &Call, flag: &Flag, text: &str, advice: &str, findings: &mut Findings) {
    if let Some(word) = editable(call, flag.args.last(), advice, findings) {
        findings.replace(word.end..word.end, format!("{text}{OWN}"));
    }
}

/// The argument's word, with a note on the edit to come, or else a warning.
fn editable(
    call: &Call,
    arg: Option<&Arg>,
    advice: &str,
    findings: &mut Findings,
) -> Option<Range<usize>> {
    // Launchers that run side by side need the different ports that the script gives them.
    let word = arg.and_then(|arg| arg.word.clone());
    let word = word.filter(|_| !call.within.background && findings.file.is_none());
    if word.is_some() {
        findings.note(
            "$PET_MASTER_PORT is a port of this job's own, in place of one that jobs would share.",
        );
    } else {
        let message = "two jobs on one node would both listen on this launcher's port";
        findings.report(Diagnostic::new(Code::FixedPort, message).help(advice));
    }
    word
}
