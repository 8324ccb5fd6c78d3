use super::*;

fn pruned(text: &str, other_feature: &str, given: &[&str]) -> String {
    let (core, other) = (
        Outline::read(text, true),
        Outline::read(other_feature, false),
    );
    let selection = Selection::new(&[&core, &other], given.iter().copied());
    let mut pieces = Vec::new();
    core.push(|span| selection.has(span), &mut pieces);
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
fn a_marked_statement_stays_only_for_its_facts() {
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
    let shown = |facts| {
        let text = pruned(text, "", facts);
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
    let text =
        "wf_a() { wf_b; }\n# B.\n# lent\nwf_b() { wf_a; wf_c; }\nwf_c() { :; }\nwf_d() { :; }\n";
    assert_eq!(pruned(text, "", &["wf_a"]), "wf_a() { wf_b; }\n");

    let (core, visitor) = (Outline::read(text, true), Outline::read("wf_d", false));
    assert_eq!(
        Selection::new(&[&core], ["wf_a"].into_iter()).lent(&[&core], &visitor),
        "# B.\nwf_b() { wf_a; wf_c; }\n\nwf_c() { :; }\n\nwf_d() { :; }\n"
    );
}

#[test]
fn a_condition_may_name_a_function_that_is_reached_later() {
    let text = "# only-for: wf_b\nwf_c\nwf_a() { wf_b; }\nwf_b() { :; }\nwf_c() { :; }\n";
    assert_eq!(pruned(text, "", &[]), "");
    assert_eq!(pruned(text, "wf_a", &[]), text.split_once('\n').unwrap().1);
}
