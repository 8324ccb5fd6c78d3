//! `sudo`, which a job cannot use. The runtime's own runs the command as the user.

use super::call::Call;
use super::findings::Findings;
use super::flags::{Style, Syntax};
use super::{Helper, Need, prefix};
use crate::diagnostic::{Code, Diagnostic};

const SYNTAX: Syntax = Syntax {
    valued: "user|u group|g prompt|p chdir|D close-from|C command-timeout|T",
    bare: "preserve-env|E set-home|H non-interactive|n login|i shell|s stdin|S",
    style: Style::Getopt,
};

pub fn inspect(call: &Call, findings: &mut Findings) {
    if !findings.site.keep_sudo {
        findings.ask(call, "sudo", Need::Helper(Helper::Sudo));
        findings.report(
            Diagnostic::new(Code::Sudo, "`sudo` will run its command without privileges").help(
                "install what needs root in an image or an environment; \
                 if your nodes do allow it, set `keep-sudo = true` in wf2slurm.toml",
            ),
        );
        let program = &call.args[0];
        if let Some(word) = program
            .word
            .clone()
            .filter(|_| program.value.text() != Some("sudo"))
        {
            findings.replace(word, "sudo");
            findings.note("sudo is named without its folder, so that it runs without privileges.");
        }
    }
    prefix::inspect_with_assignments(call, SYNTAX.read(call.after(1)).rest, findings);
}
