use super::*;
use crate::shell::quote;

const TEXT: &str = "[a-c'\"$`\\\\!~*#{},= \n\t\r\u{1}\u{7f}\u{85}\u{202e}é日]{0,12}";

#[test]
fn the_lightest_quotes_are_chosen() {
    assert_eq!(quote("--time=1:30,a/b.c"), "--time=1:30,a/b.c");
    assert_eq!(quote(""), "''");
    assert_eq!(quote("${{ a }} ~"), "'${{ a }} ~'");
    assert_eq!(quote("a == 'b'"), r#""a == 'b'""#);
    assert_eq!(quote("$a's"), r#""\$a's""#);
    assert_eq!(
        quote("it's\n#SBATCH\u{202e}"),
        r"$'it\'s\n#SBATCH\xe2\x80\xae'"
    );
}

#[test]
fn shlex_reads_back_one_word() {
    for_all(2000, "[ -~é]{0,12}", |text| {
        assert_eq!(shlex::split(&quote(&text)), Some(vec![text]));
    });
}

#[test]
fn bash_reads_back_each_word() {
    for_all(10, prop::collection::vec(TEXT, 1..200), |texts| {
        let words: Vec<_> = texts.iter().map(|text| quote(text)).collect();
        let line = format!("printf '%s\\0' {}", words.join(" "));
        assert!(!line.contains(char::is_control));
        assert_eq!(bash(&line, "").0, texts.join("\0") + "\0");
    });
}
