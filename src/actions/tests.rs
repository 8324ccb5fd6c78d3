use super::built_in::Invocation;
use super::*;
use crate::diagnostic::Diagnostics;
use crate::source::Span;

/// A value of `?` stands for one that is known only at run time.
fn invoke(uses: &str, with: &[(&str, &str)]) -> (Invocation, Vec<&'static str>) {
    let Some(Known::BuiltIn(action)) = lookup(uses) else {
        panic!("{uses} is not built in");
    };
    let with: Vec<_> = with
        .iter()
        .map(|(name, text)| Argument {
            name,
            text: (*text != "?").then(|| text.to_string()),
            span: Span::default(),
        })
        .collect();
    let mut diagnostics = Diagnostics::default();
    let invocation = action.invoke(
        version_of(uses, uses),
        Span::default(),
        &with,
        &mut diagnostics,
    );
    let codes = diagnostics.iter().map(|found| found.code.name()).collect();
    (invocation, codes)
}

#[test]
fn names_ignore_case_and_version() {
    assert!(matches!(
        lookup("Actions/Checkout@v4"),
        Some(Known::BuiltIn(_))
    ));
    assert!(matches!(
        lookup("JasonEtco/create-an-issue@v2"),
        Some(Known::LeftOut(_))
    ));
    assert!(matches!(
        lookup("docker://alpine:3"),
        Some(Known::NeedsDocker)
    ));
    assert!(lookup("acme/checkout@v4").is_none());
}

#[test]
fn a_star_covers_one_repository() {
    assert!(lookup("github/codeql-action/init@v3").is_some());
    assert!(lookup("github/codeql-action@v3").is_some());
    assert!(lookup("github/codeql-action-fork@v3").is_none());
}

#[test]
fn an_input_brings_its_feature_unless_it_is_known_to_be_off() {
    let features = |value| invoke("actions/checkout@v4", &[("LFS", value)]).0.features;
    assert_eq!(features("false").len(), 1);
    assert_eq!(features("").len(), 1);
    assert_eq!(features("true")[1], "runtime/actions/checkout/lfs");
    assert_eq!(features("?")[1], "runtime/actions/checkout/lfs");
}

#[test]
fn only_an_irrelevant_input_is_dropped_silently() {
    let with = [("show-progress", "true"), ("depth", "1"), ("Path", "src")];
    let (invocation, codes) = invoke("actions/checkout@v4", &with);
    assert_eq!(invocation.kept, [(2, "path")]);
    assert_eq!(codes, ["unknown-action-input"]);
}

#[test]
fn a_refused_input_may_only_repeat_its_default() {
    let codes = |value| {
        invoke(
            "actions/upload-artifact@v7",
            &[("path", "a"), ("archive", value)],
        )
        .1
    };
    assert!(codes("true").is_empty());
    assert_eq!(codes("false"), ["unsupported-action-input"]);
    assert_eq!(codes("?"), ["unsupported-action-input"]);
}

#[test]
fn a_required_input_must_be_given() {
    let (_, codes) = invoke("actions/cache@v4", &[("path", "a")]);
    assert_eq!(codes, ["missing-action-input"]);
}

#[test]
fn an_older_version_implies_inputs() {
    let implied = |version: &str| {
        let uses = format!("actions/upload-artifact@{version}");
        let implied = invoke(&uses, &[("path", "a")]).0.implied;
        implied.iter().map(|(input, _)| *input).collect::<Vec<_>>()
    };
    assert_eq!(implied("v3.1.2"), ["append", "include-hidden-files"]);
    assert_eq!(implied("v3"), ["append"]);
    assert_eq!(implied("v4.3"), ["include-hidden-files"]);
    assert_eq!(implied("5d5d22a # v4.3.1"), ["include-hidden-files"]);
    for newer in ["v4.4.0", "v4", "main", "5d5d22a"] {
        assert!(implied(newer).is_empty(), "{newer}");
    }
}

#[test]
fn an_input_of_a_later_version_is_dropped_with_a_warning() {
    let (invocation, codes) = invoke("actions/download-artifact@v3", &[("pattern", "a*")]);
    assert!(invocation.kept.is_empty());
    assert_eq!(codes, ["unknown-action-input"]);
}

#[test]
fn an_unknown_version_warns_only_where_it_matters() {
    for (action, input, matters) in [
        ("actions/download-artifact", "pattern", true),
        ("actions/download-artifact", "name", false),
        ("actions/upload-artifact", "path", true),
        ("actions/checkout", "ref", false),
        ("astral-sh/setup-uv", "python-version", true),
        ("astral-sh/setup-uv", "version", false),
    ] {
        let (_, codes) = invoke(&format!("{action}@5d5d22a"), &[(input, "?")]);
        let expected = matters.then_some("unknown-action-version");
        assert_eq!(codes, expected.as_slice(), "{action} with {input}");
    }
}

#[test]
fn the_feature_of_each_action_defines_its_function() {
    for action in BUILT_IN {
        let function = format!("wf_action_{}", action.runtime_name.replace('-', "_"));
        let shell = crate::emit::shell_of(&[action.feature]);
        assert!(shell.contains(&format!("\n{function}() ")), "{function}");
    }
}
