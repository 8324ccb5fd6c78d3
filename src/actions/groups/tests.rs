use super::Dialect::{ChangedFiles, PathsFilter};
use super::*;

#[test]
fn any_yaml_becomes_plain_lists() {
    let yaml = "\
base: &base {docs: &docs \"it's\\x20here\"}
code: [
  '*.py', [*docs],
  {Added | modified: [a, b], moved: c}
]
<<: *base
";
    let expected = "\
'base':
- none: ['it''s here']
'code':
- '*.py'
- 'it''s here'
- added|modified: ['a', 'b']
- none: ['c']
'docs':
- 'it''s here'";
    assert_eq!(to_plain_form(yaml, PathsFilter).unwrap(), expected);
}

#[test]
fn changed_files_splits_text_into_lines_and_drops_empty_groups() {
    let yaml = "a: |\n  x\n\n  y\nempty:\n3: [4, '']";
    let expected = "'a':\n- 'x'\n- 'y'\n'3':\n- '4'";
    assert_eq!(to_plain_form(yaml, ChangedFiles).unwrap(), expected);
}

#[test]
fn what_fails_the_real_action_is_an_error() {
    for yaml in [
        "a:",
        "a: [1]",
        "a: x\na: y",
        "a:\n- !docs/**",
        "a: *.py",
        "- a",
    ] {
        assert!(to_plain_form(yaml, PathsFilter).is_err(), "{yaml}");
    }
}

#[test]
fn only_common_forms_are_plain() {
    let common = "# Note\r\na: &a # why\r\n  - 'x' \r\nb: [y, '*.z']\nc:\n- added|deleted: *a\n";
    assert!(is_plain(common));
    for yaml in [
        "a: [\n x]",
        "a: |\n x",
        "a:\n  added: x",
        "a:\n- &x y",
        "<<: {}",
    ] {
        assert!(!is_plain(yaml), "{yaml}");
    }
}
