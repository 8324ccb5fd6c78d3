use super::*;
use crate::emit::features::{FILES, is_core, shell_file};
use crate::plan::FACTS;
use crate::shell::Names;

fn pruned(text: &str, other_feature: &str, needs: &[&str]) -> String {
    let (core, other) = (Outline::read(text, true), Outline::read(other_feature, false));
    let needs = needs.iter().copied().collect();
    let mut pieces = Vec::new();
    Selection::new(&[&core], &other, &needs).push(&core, &mut pieces);
    pieces.concat()
}

#[test]
fn a_function_that_nothing_names_goes_with_its_comment() {
    let text = "\nWF_A=1\n\n# Not wf_b.\nwf_a() {\n  wf_c\n}\n\n# B.\nwf_b() (\n  wf_b\n)\n\n\
        wf_c() { :; }\n\nwf_d() { :; }\n";
    assert_eq!(
        pruned(text, "", &["wf_a"]),
        "\nWF_A=1\n\n# Not wf_b.\nwf_a() {\n  wf_c\n}\n\nwf_c() { :; }\n"
    );
}

#[test]
fn a_name_counts_wherever_it_stands() {
    let text = "wf_a() { :; }\nwf_ab() { :; }\n";
    for other in [
        "trap 'wf_a' EXIT",
        "wf_add_hook end wf_a",
        "declare -f wf_{z,a}",
        "cat <<END\n$(declare -f wf_a)\nEND",
        "wf_never_called() {\n  wf_a\n}",
    ] {
        assert_eq!(pruned(text, other, &[]), "wf_a() { :; }\n", "{other}");
    }
}

#[test]
fn a_marked_statement_stays_only_for_its_needs() {
    let text = "wf_a() {
  # only-for: x y
  if one; then
    two

  # only-for: z
  elif three; then
    wf_b
  fi
  four
  # rest-only-for: z

  five
}
wf_b() { :; }
";
    let shown = |needs| {
        let text = pruned(text, "", needs);
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(shown(&["wf_a"]), "wf_a() { four }");
    assert_eq!(shown(&["wf_a", "z"]), "wf_a() { four five }");
    assert_eq!(shown(&["wf_a", "y"]), "wf_a() { if one; then two fi four }");
    assert_eq!(
        shown(&["wf_a", "x", "z"]),
        "wf_a() { if one; then two elif three; then wf_b fi four five } wf_b() { :; }"
    );
}

#[test]
fn a_lent_function_comes_with_what_the_script_lacks() {
    let text = "wf_a() { wf_b; }\n# B.\n# lent\nwf_b() { wf_a; wf_c; }\nwf_c() { :; }\nwf_d() { :; }\n";
    assert_eq!(pruned(text, "", &["wf_a"]), "wf_a() { wf_b; }\n");

    let (core, visitor) = (Outline::read(text, true), Outline::read("", false));
    let needs = BTreeSet::from(["wf_a"]);
    assert_eq!(
        Selection::new(&[&core], &visitor, &needs).lent(&[&core]),
        "# B.\nwf_b() { wf_a; wf_c; }\n\nwf_c() { :; }\n"
    );
}

fn features() -> impl Iterator<Item = (&'static str, Outline<'static>)> {
    FILES.iter().filter_map(|(path, text)| {
        let name = path.strip_suffix(".sh")?;
        Some((name, Outline::read(text, is_core(name))))
    })
}

fn core_functions() -> BTreeSet<&'static str> {
    let parts = features().flat_map(|(_, outline)| outline.parts);
    parts.filter_map(|part| Some(part.owner?.name)).collect()
}

#[test]
fn the_parser_finds_the_same_functions_in_the_core() {
    for (name, outline) in features().filter(|(name, _)| is_core(name)) {
        let owners = outline.parts.iter().filter_map(|part| part.owner);
        let mut ours: Vec<&str> = owners.map(|it| it.name).collect();
        ours.dedup();
        assert_eq!(ours, Names::of(outline.text).functions, "{name}");
    }
}

#[test]
fn every_marker_names_what_a_plan_can_give() {
    let functions = core_functions();
    for (name, outline) in features() {
        let conditions = outline.parts.iter().flat_map(|part| &part.conditions);
        for need in conditions.flat_map(|it| it.split_ascii_whitespace()) {
            let is_known =
                FACTS.contains(&need) || functions.contains(need) || shell_file(need).is_some();
            assert!(is_known, "{name}: no plan gives `{need}`");
        }
    }
}

/// Of `"wf_checkout_$1"` only the start is known, and of `"wf_${WF_ENGINE}_exec"` only the end.
#[test]
fn no_computed_name_can_lead_into_the_core() {
    let functions = core_functions();
    let is_in_name = |it: char| it.is_ascii_alphanumeric() || it == '_';
    for (name, outline) in features().filter(|(name, _)| !name.starts_with("driver/")) {
        let code = outline.text.lines().filter(|it| !it.trim().starts_with('#'));
        for rest in code.flat_map(|line| line.match_indices("wf_").map(|(at, _)| &line[at..])) {
            let after = rest.trim_start_matches(is_in_name);
            let start = &rest[..rest.len() - after.len()];
            if !start.ends_with('_') || after.starts_with(['{', '*']) {
                continue;
            }
            let tail = after.strip_prefix("${").and_then(|it| it.split_once('}'));
            let tail = tail.map_or("", |(_, tail)| tail);
            let end = tail.split(|it| !is_in_name(it)).next().unwrap_or_default();
            let found = (functions.iter()).find(|it| it.starts_with(start) && it.ends_with(end));
            assert_eq!(found, None, "{name}: {rest}");
        }
    }
}
