use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn read(text: &str) -> Node {
    let mut diagnostics = Diagnostics::default();
    let node = parse(FileId::default(), text, &mut diagnostics);
    node.unwrap_or_else(|| panic!("{text:?}: {diagnostics:?}"))
}

/// The only diagnostic, and the line that it points to.
fn problem(text: &str) -> (Diagnostic, usize) {
    let mut diagnostics = Diagnostics::default();
    parse(FileId::default(), text, &mut diagnostics);
    assert_eq!(diagnostics.iter().count(), 1, "{diagnostics:?}");
    let diagnostic = diagnostics.iter().next().unwrap().clone();
    let before = &text[..diagnostic.span.unwrap().start];
    (diagnostic, before.matches('\n').count() + 1)
}

fn last_value(text: &str) -> Node {
    let Content::Mapping(pairs) = read(text).content else {
        panic!("not a mapping: {text:?}");
    };
    pairs.last().unwrap().1.clone()
}

fn string(text: &str) -> Scalar {
    Scalar::String(text.into())
}

/// The source of `needle`, which is part of the last value's text.
fn written<'a>(source: &'a str, needle: &str) -> &'a str {
    let node = last_value(source);
    let Content::Scalar(Scalar::String(text)) = &node.content else {
        panic!("not a string: {source:?}");
    };
    let start = text.find(needle).unwrap();
    let span = span_within(source, node.span, text, start..start + needle.len());
    &source[span.start..span.end]
}

#[test]
fn scalars_are_typed_as_github_types_them() {
    let cases = [
        ("", Scalar::Null),
        ("~", Scalar::Null),
        ("True", Scalar::Boolean(true)),
        ("3.10", Scalar::Number(3.1)),
        ("010", Scalar::Number(10.0)),
        ("0x1F", Scalar::Number(31.0)),
        ("0o17", Scalar::Number(15.0)),
        ("1e3", Scalar::Number(1000.0)),
        ("+.5", Scalar::Number(0.5)),
        ("-.inf", Scalar::Number(f64::NEG_INFINITY)),
        ("1000000000000000000000000000000", Scalar::Number(1e30)),
        ("!!float 2", Scalar::Number(2.0)),
        ("!!str 3.10", string("3.10")),
        ("'true'", string("true")),
    ];
    for (text, expected) in cases {
        let found = last_value(&format!("a: {text}")).content;
        assert_eq!(found, Content::Scalar(expected), "{text}");
    }
    for text in "on yes 910B 0b11 -0x1F 0x 1_000 inf nan -infinity 1e . 1.2.3".split(' ') {
        let found = last_value(&format!("a: {text}")).content;
        assert_eq!(found, Content::Scalar(string(text)));
    }
}

#[test]
fn a_last_block_scalar_ends_in_a_newline_even_if_the_file_does_not() {
    let node = last_value("a: |\n  x");
    assert_eq!(node.content, Content::Scalar(string("x\n")));
    assert_eq!((node.span.start, node.span.end), (3, 8));
}

#[test]
fn an_alias_means_the_latest_anchor_of_that_name() {
    let node = last_value("a: &x one\nb: &x two\nc: &y three\nd: *x\n");
    assert_eq!(node.content, Content::Scalar(string("two")));
}

#[test]
fn tabs_that_indent_nothing_are_blanks() {
    let with_tabs = "a: 1\n\t\t\nb: |\n  x\n\t\n  y\nc:\n  -\td\n\t\r\n";
    assert_eq!(read(with_tabs), read(&with_tabs.replace('\t', " ")));
}

#[test]
fn mistakes_are_named_at_their_line() {
    let cases = [
        ("# nothing\n", 1, "remove it"),
        ("a:\n\tb: 1\n", 2, "tab"),
        ("a: |\n\tb\n", 2, "tab"),
        ("a: 1\nb: echo c: d\n", 2, "quotes"),
        ("a: 1\nb: 'open\nc: 1\n", 2, "quotes"),
        ("a: 1\nb: \u{0}\n", 2, "UTF-8"),
        ("a: 1\n---\nb: 1\n", 2, "`---`"),
        ("a:\n  - *docs\n", 2, "wildcard"),
        ("a: &x\n  b: *x\n", 2, "move the alias"),
        ("a: 1\nif: !cancelled()\n", 2, "negation"),
        ("a: 1\nif: ! cancelled()\n", 2, "negation"),
        ("a: 1\nb: !!int x\n", 2, "tag"),
    ];
    for (text, expected_line, advice) in cases {
        let (diagnostic, line) = problem(text);
        assert_eq!(line, expected_line, "{text:?}");
        let help = diagnostic.help.unwrap();
        assert!(help.contains(advice), "{text:?}: {help}");
    }
}

#[test]
fn depth_counts_what_aliases_bring_in() {
    let nested = |depth, inner| format!("{}{inner}{}", "[".repeat(depth), "]".repeat(depth));
    read(&nested(64, "x"));
    assert_eq!(problem(&nested(65, "x")).0.code.name(), "yaml-too-deep");
    let aliased = format!("a: &x {}\nb: {}", nested(40, "x"), nested(40, "*x"));
    assert_eq!(problem(&aliased).0.code.name(), "yaml-too-deep");
}

#[test]
fn positions_inside_scalars_survive_every_style() {
    assert_eq!(written("a: é ${{ b }} c", "${{ b }}"), "${{ b }}");
    assert_eq!(written("a: 'it''s ''b'' c'", "'b'"), "''b''");
    assert_eq!(written(r#"a: "\x20\t\u00e9 \"b\" c""#, "\"b\""), r#"\"b\""#);
    assert_eq!(written("a: \"x\\\n  y z\"", "xy"), "x\\\n  y");
    assert_eq!(written("a: > # b\r\n  x\r\n  b c\r\n", "x b"), "x\r\n  b");
    assert_eq!(written("a: &n !!str # c\n  |2\n   x b\n", "b"), "b");
    assert_eq!(written("a: &n:b", "b"), "b");
    assert_eq!(written("a: &n\n\u{feff} b", "b"), "b");
    assert_eq!(written("a: &n \u{feff}b", "b"), "b");
    assert_eq!(written("a: &n x b\nc: *n", "b"), "b");
}

/// One character of a scalar, as a double-quoted scalar may write it and as it is read.
fn escaped_character() -> impl Strategy<Value = (String, char)> {
    let named = prop::sample::select(vec![
        ("\\n", '\n'),
        ("\\t", '\t'),
        ("\\ ", ' '),
        ("\\_", '\u{a0}'),
        ("\\L", '\u{2028}'),
        ("\\e", '\u{1b}'),
        ("\\\\", '\\'),
        ("\\\"", '"'),
        ("\\x20", ' '),
        ("\\u3000", '\u{3000}'),
        ("'", '\''),
        ("é", 'é'),
        (" ", ' '),
    ]);
    prop_oneof![
        named.prop_map(|(written, read)| (written.to_owned(), read)),
        any::<char>().prop_map(|read| (format!("\\U{:08x}", u32::from(read)), read)),
    ]
}

/// Pieces that mean something to a YAML parser.
fn yaml_soup() -> impl Strategy<Value = String> {
    let pieces = [
        "a", "é", "1", ": ", ":", "- ", "? ", "\n", "\n  ", "\r\n", "\r", " ", "\t", "[", "]", "{",
        "}", ", ", "'", "''", "\"", "\\", "\\n", "\\x41", "|", ">", "|+", ">-", "|2", " #", "&x ",
        "&x", "*x", "! ", "!!str ", "---", "...", "\u{85}", "\u{a0}", "\u{2028}", "\u{feff}",
    ];
    let piece = prop::sample::select(pieces.to_vec());
    prop::collection::vec(piece, 0..16).prop_map(|pieces| pieces.concat())
}

/// Checks that each visible character is located at itself, or at an escape.
fn check_positions(source: &str, node: &Node) {
    assert!(source.get(node.span.start..node.span.end).is_some());
    match &node.content {
        Content::Scalar(Scalar::String(text)) => {
            for (start, character) in text.char_indices().filter(|(_, c)| !c.is_whitespace()) {
                let span =
                    span_within(source, node.span, text, start..start + character.len_utf8());
                let found = &source[span.start..span.end];
                let is_escape = found.starts_with('\\') || found == "''";
                assert!(is_escape || found == character.to_string(), "{found:?}");
            }
        }
        Content::Scalar(_) => {}
        Content::Sequence(items) => items.iter().for_each(|item| check_positions(source, item)),
        Content::Mapping(pairs) => pairs.iter().for_each(|(key, value)| {
            check_positions(source, key);
            check_positions(source, value);
        }),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_word_is_found_after_any_escapes(
        prefix in prop::collection::vec(escaped_character(), 0..12),
    ) {
        let (written, read): (String, String) = prefix.into_iter().unzip();
        let source = format!("a: \"{written}word\"");
        let node = last_value(&source);
        let text = format!("{read}word");
        prop_assert_eq!(&node.content, &Content::Scalar(string(&text)));
        let span = span_within(&source, node.span, &text, read.len()..text.len());
        prop_assert_eq!(span.start..span.end, source.len() - 5..source.len() - 1);
    }

    #[test]
    fn any_text_gives_true_positions_or_an_error(
        start in prop::sample::select(vec!["", "a: ", "a: '", "a: \"", "a: |\n  ", "a: >\n  "]),
        soup in yaml_soup(),
        end in prop::sample::select(vec!["", "'", "\""]),
    ) {
        let source = format!("{start}{soup}{end}");
        let mut diagnostics = Diagnostics::default();
        match parse(FileId::default(), &source, &mut diagnostics) {
            Some(node) => check_positions(&source, &node),
            None => prop_assert!(diagnostics.has_errors()),
        }
        for diagnostic in diagnostics.iter() {
            let span = diagnostic.span.unwrap();
            prop_assert!(source.get(span.start..span.end).is_some());
            prop_assert!(!diagnostic.message.contains("disagree"));
        }
    }
}
