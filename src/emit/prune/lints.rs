//! Holds the templates to what the pruning takes for granted.

use std::collections::BTreeSet;
use std::process::Command;

use super::*;
use crate::plan::facts::FACTS;
use crate::shell::Names;

fn features() -> impl Iterator<Item = (&'static str, Outline<'static>)> {
    FILES.iter().filter_map(|(path, text)| {
        let name = path.strip_suffix(".sh")?;
        Some((name, Outline::read(text, is_core(name))))
    })
}

fn core_functions() -> BTreeSet<&'static str> {
    let spans = features().flat_map(|(_, outline)| outline.spans);
    spans.filter_map(|span| Some(span.owner?.name)).collect()
}

#[test]
fn the_parser_finds_the_same_functions_in_the_core() {
    for (name, outline) in features().filter(|(name, _)| is_core(name)) {
        let owners = outline.spans.iter().filter_map(|span| span.owner);
        let mut ours: Vec<&str> = owners.map(|it| it.name).collect();
        ours.dedup();
        assert_eq!(ours, Names::of(outline.text).functions, "{name}");
    }
}

#[test]
fn every_marker_names_what_a_plan_can_give() {
    let functions = core_functions();
    let is_feature = |name: &str| {
        FILES
            .iter()
            .any(|it| it.0.strip_suffix(".sh") == Some(name))
    };
    for (name, outline) in features() {
        let conditions = outline.spans.iter().flat_map(|span| &span.conditions);
        for need in conditions.flat_map(|it| it.split_ascii_whitespace()) {
            let is_known = FACTS.contains(&need) || functions.contains(need) || is_feature(need);
            assert!(is_known, "{name}: no plan gives `{need}`");
        }
    }
}

/// Of `"wf_checkout_$1"` only the start is known. In `"wf_${WF_ENGINE}_exec"` one word is missing.
#[test]
fn no_computed_name_can_lead_into_the_core() {
    let functions = core_functions();
    let is_in_name = |it: char| it.is_ascii_alphanumeric() || it == '_';
    for (name, outline) in features().filter(|(name, _)| !name.starts_with("driver/")) {
        let code = outline
            .text
            .lines()
            .filter(|it| !it.trim().starts_with('#'));
        for rest in code.flat_map(|line| line.match_indices("wf_").map(|(at, _)| &line[at..])) {
            let after = rest.trim_start_matches(is_in_name);
            let start = &rest[..rest.len() - after.len()];
            if !start.ends_with('_') || after.starts_with(['{', '*']) {
                continue;
            }
            let tail = after.strip_prefix("${").and_then(|it| it.split_once('}'));
            let tail = tail.map_or("", |(_, tail)| tail);
            let end = tail.split(|it| !is_in_name(it)).next().unwrap_or_default();
            let found = functions.iter().find(|it| {
                let middle = it.strip_prefix(start).and_then(|it| it.strip_suffix(end));
                middle.is_some_and(|it| end.is_empty() || !it.contains('_'))
            });
            assert_eq!(found, None, "{name}: {rest}");
        }
    }
}

fn conditions() -> BTreeSet<&'static str> {
    let spans = features().flat_map(|(_, outline)| outline.spans);
    let conditions = spans.flat_map(|span| span.conditions);
    conditions.flat_map(str::split_ascii_whitespace).collect()
}

fn script(feature: &'static str, fact: &'static str) -> String {
    runtime(
        &[CORE, feature],
        &["wf_workflow", "wf_job", "wf_step", fact],
    )
    .concat()
}

/// The smallest script, and then one for each condition.
fn scripts() -> Vec<(&'static str, String)> {
    let is_for_jobs = |name: &&str| !name.starts_with("driver/");
    let needs = conditions().into_iter().filter(is_for_jobs);
    let with = |need: &'static str| match need.contains('/') {
        true => (need, script(need, MAIN)),
        false => (need, script(CORE, need)),
    };
    [MAIN].into_iter().chain(needs).map(with).collect()
}

fn core_globals() -> BTreeSet<String> {
    let core = features().filter(|(name, _)| is_core(name));
    let assigned = core.flat_map(|(_, outline)| Names::of(outline.text).assigned);
    assigned.filter(|name| name.starts_with("WF_")).collect()
}

#[test]
fn an_optional_feature_brings_in_what_it_uses() {
    let (core, globals) = (core_functions(), core_globals());
    let always_set = Names::of(&script(CORE, MAIN)).assigned;
    let optional = features().filter(|(name, _)| name.starts_with("runtime/") && !is_core(name));
    let mut lacks = Vec::new();
    for (name, outline) in optional {
        let (names, script) = (Names::of(outline.text), script(name, MAIN));
        for called in names.called.union(&names.mentioned) {
            if core.contains(called.as_str()) && !script.contains(&format!("\n{called}() ")) {
                lacks.push(format!("{name} calls {called}"));
            }
        }
        for read in names.read.difference(&always_set) {
            if globals.contains(read) && !script.contains(&format!("{read}=")) {
                lacks.push(format!("{name} reads {read}"));
            }
        }
    }
    assert!(lacks.is_empty(), "{lacks:#?}");
}

/// The parser of step scripts gives a second opinion on what each script calls and reads.
#[test]
fn every_script_is_valid_and_has_or_borrows_what_it_uses() {
    let core = core_functions();
    let lent = lent_functions();
    let visitor = FILES[file_of(VISITOR)].1;
    let globals = core_globals();
    let mut lacks = Vec::new();
    for (name, script) in scripts() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let text = [&script, &lent, visitor].concat();
        std::fs::write(&file, &text).unwrap();
        let checked = Command::new("bash").arg("-n").arg(file.path()).output();
        let complaint = checked.unwrap().stderr;
        assert_eq!(String::from_utf8_lossy(&complaint), "", "{name}");

        let names = Names::of(&text);
        for called in names.called.union(&names.mentioned) {
            if core.contains(called.as_str()) && !names.functions.contains(called) {
                lacks.push(format!("with {name}, nothing defines {called}"));
            }
        }
        for read in names.read.difference(&names.assigned) {
            if globals.contains(read) {
                lacks.push(format!("with {name}, nothing sets {read}"));
            }
        }
    }
    assert!(lacks.is_empty(), "{lacks:#?}");
}

/// A function's status is that of its last statement, so pruning that one must not change it. Each
/// of these succeeds, with or without its end.
const MAY_LOSE_THEIR_END: &[&str] = &[
    "wf_decide_step",
    "wf_end_step",
    "wf_export_env",
    "wf_inside",
    "wf_job",
    "wf_prepare_shell",
    "wf_read_step_env",
    "wf_record_step",
    "wf_set",
    "wf_set_event",
    "wf_set_secret",
    "wf_split_shell",
    "wf_take_output",
];

#[test]
fn no_other_function_ends_in_a_marked_statement() {
    let mut found = BTreeSet::new();
    for (_, outline) in features() {
        for (marked, next) in outline.spans.iter().zip(outline.spans.iter().skip(1)) {
            let is_last = outline.text[next.range.clone()].starts_with(['}', ')']);
            if is_last && !marked.conditions.is_empty() {
                found.extend(marked.owner.map(|it| it.name));
            }
        }
    }
    assert_eq!(Vec::from_iter(found), MAY_LOSE_THEIR_END);
}

#[test]
fn only_the_core_has_markers() {
    for (name, outline) in features().filter(|(name, _)| !is_core(name)) {
        assert_eq!(without_markers(outline.text).len(), 1, "{name}");
    }
}

/// A script that runs alone has no place, and nothing to borrow from.
#[test]
fn a_lent_function_is_called_only_in_a_run() {
    let spans = features().flat_map(|(_, outline)| outline.spans);
    let owners = spans.filter_map(|span| span.owner);
    let lent: BTreeSet<&str> = owners.filter(|it| it.is_lent).map(|it| it.name).collect();
    for (name, script) in scripts() {
        let mut is_guarded = false;
        for line in script.lines().filter(|it| !it.trim().starts_with('#')) {
            is_guarded &= line.is_empty() || line.starts_with(' ');
            is_guarded |= line == "  [[ $WF_PLACE ]] || return 0";
            let guards = [
                "[[ $WF_PLACE ]] && ",
                "[[ -z $WF_PLACE ",
                "wf_borrow_functions ",
            ];
            if !is_guarded && !guards.iter().any(|guard| line.contains(guard)) {
                let mut words = line.split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
                assert!(!words.any(|it| lent.contains(it)), "with {name}: {line}");
            }
        }
    }
}

/// What lent code calls is not known to a script's own conditions.
#[test]
fn no_condition_names_a_function_that_is_lent() {
    let conditions = conditions();
    for function in Names::of(&lent_functions()).functions {
        assert!(!conditions.contains(function.as_str()), "{function}");
    }
}

/// The driver writes calls, such as `wf_set_secret`, into files that a leg sources.
#[test]
fn every_leg_has_what_the_driver_writes_for_it() {
    let leg = Names::of(&(runtime(&[CORE], &[]).concat() + &lent_functions())).functions;
    let core = core_functions();
    // Only the driver reads the submitter's environment back.
    let writers = features().filter(|(name, _)| *name != "driver/environment");
    for (name, outline) in writers.filter(|(name, _)| !name.starts_with("runtime/")) {
        let quoted = outline.text.split(['"', '\'']);
        for word in quoted.filter_map(|text| text.split(' ').next()) {
            let is_missing = core.contains(word) && !leg.iter().any(|it| it == word);
            assert!(!is_missing, "{name} writes a call of {word}");
        }
    }
}
