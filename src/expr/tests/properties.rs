//! Random expressions read two contexts: `early` is known when folding, and `late` is not.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::{awk, seeded};
use crate::expr::{EvalError, Expr, Object, Template, Value};

const KEYS: &[&str] = &["a", "A", "b", "0", "é"];
#[rustfmt::skip]
const TEXTS: &[&str] = &[
    "", "a", "A", "b", "0", "1", " 1.0\n", "0xFF", "0xFFFFFFFF", "1e3", "1e999", "true", "É", "é",
    "ς", "it's", "\\\"\t\u{1}\u{2028}", "${{", "{0}", "{1}-{0}", "{{", "[1, 'a']",
    "{a: [{b: 2}]}",
];
#[rustfmt::skip]
const NUMBERS: &[f64] = &[
    0.0, -0.0, 1.0, 1.5, -1.0, 255.0, 1e15, 1e-5, f64::NAN, f64::INFINITY,
];
#[rustfmt::skip]
const FORMS: &[&str] = &[
    "X && Y", "X || Y", "(X && Y || Z)", "(X || Y) && Z", "!X", "X == Y", "(X != Y)", "X < Y",
    "X <= Y", "(X > Y)", "X >= Y", "(X).a", "(X).*", "(X).*.b", "(X)[Y]", "contains(X, Y)",
    "startsWith(X, Y)", "endsWith(X, Y)", "format(X, Y, Z)", "format('{0}{1}', X, Y)", "join(X)",
    "join(X, Y)", "toJSON(X)", "fromJSON(X)", "fromJSON(toJSON(X))", "case(!X, Y, Z)",
    "case(X, Y, Z)",
];
#[rustfmt::skip]
const PATHS: &[&str] = &[
    "early", "early.a", "early.b", "early.a.*", "late", "late.a", "late.b", "late.*.a",
];
#[rustfmt::skip]
const SYNTAX: &[&str] = &[
    "${{", "}}", "'", "''", "(", ")", "[", "]", "{", "}", ".", ",", ":", "*", "!", "=", "&&", "|",
    "<", " ", "\n", "\"", "\\", "\\u", "d83d", "a", "null", "-", "0", "1", "x", "e", "é",
    "format(", "fromJSON(",
];
const PIECES: &[&str] = &["$", "{", "}", "${{early.a}}", "${{late.a}}", "${{''}}"];

fn scalars() -> impl Strategy<Value = Value> {
    prop_oneof![
        1 => Just(Value::Null),
        2 => any::<bool>().prop_map(Value::from),
        2 => select(NUMBERS).prop_map(Value::from),
        1 => proptest::num::f64::NORMAL.prop_map(Value::from),
        6 => select(TEXTS).prop_map(Value::from),
    ]
}

fn values() -> impl Strategy<Value = Value> {
    scalars().prop_recursive(3, 12, 3, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..4).prop_map(Value::from),
            vec((select(KEYS), inner), 0..4).prop_map(|members| Object::from_iter(members).into()),
        ]
    })
}

fn contexts() -> impl Strategy<Value = Object> {
    let context =
        || (values(), values()).prop_map(|(a, b)| Object::from_iter([("a", a), ("b", b)]).into());
    (context(), context())
        .prop_map(|(early, late)| Object::from_iter([("early", early), ("late", late)]))
}

fn expressions() -> impl Strategy<Value = Expr> {
    let leaves = prop_oneof![
        scalars().prop_map(|value| Expr::Literal(value).to_string()),
        select(PATHS).prop_map(str::to_owned),
    ];
    let texts = leaves.prop_recursive(4, 40, 3, |inner| {
        (select(FORMS), vec(inner, 3)).prop_map(|(form, operands)| {
            let fill = |c: char| {
                "XYZ"
                    .find(c)
                    .map_or(c.to_string(), |at| operands[at].clone())
            };
            form.chars().map(fill).collect()
        })
    });
    texts.prop_map(|text| Expr::parse(&text).unwrap())
}

fn near_syntax() -> impl Strategy<Value = String> {
    vec(select(SYNTAX), 0..9).prop_map(|pieces| pieces.concat())
}

fn early(contexts: &Object) -> Object {
    Object::from_iter([("early", contexts.get("early").unwrap().clone())])
}

/// Through text, as at run time. Nothing stands for an error.
fn evaluate(expr: &Expr, contexts: &Object) -> Option<Value> {
    let folded = Expr::parse(&expr.to_string())
        .unwrap()
        .fold(contexts)
        .ok()?;
    Some(folded.as_value().unwrap().clone())
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn printing_then_parsing_changes_nothing(expr in expressions()) {
        prop_assert_eq!(Expr::parse(&expr.to_string()), Ok(expr));
    }

    #[test]
    fn any_value_can_be_printed(value in values()) {
        prop_assert_eq!(evaluate(&Expr::Literal(value.clone()), &Object::new()), Some(value));
    }

    #[test]
    fn folding_never_changes_the_answer(expr in expressions(), contexts in contexts()) {
        let known = early(&contexts);
        prop_assume!(expr.fold(&known) != Err(EvalError::IdentityLost));
        let expected = evaluate(&expr, &contexts);
        let finish = |folded: Result<Expr, _>| evaluate(&folded.ok()?, &contexts);
        prop_assert_eq!(&finish(expr.fold(&known)), &expected);
        prop_assert_eq!(&finish(expr.fold_deferring_errors(&known)), &expected);
        let truth = finish(expr.fold_condition(&known)).map(|value| value.truthy());
        prop_assert_eq!(truth, expected.map(|value| value.truthy()));
    }

    #[test]
    fn folding_a_template_never_changes_its_value(
        pieces in vec(select(PIECES), 0..6),
        contexts in contexts(),
    ) {
        let Ok(template) = Template::parse(&pieces.concat()) else { return Ok(()) };
        let printed = template.fold(&early(&contexts)).unwrap().to_string();
        let value = Template::parse(&printed).unwrap().fold(&contexts).unwrap().as_value();
        prop_assert_eq!(value, evaluate(&template.to_expr(), &contexts));
    }

    #[test]
    fn no_text_panics(text in prop_oneof![4 => near_syntax(), 1 => any::<String>()]) {
        Value::from_json(&text);
        for text in [format!("${{{{ {text} }}}}"), text] {
            match Template::parse(&text) {
                Ok(template) => drop(template.fold(&|_: &[&str]| Some(text.as_str().into()))),
                Err(error) => prop_assert!(text.get(error.range).is_some()),
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn awk_evaluates_as_rust_does(expr in expressions(), contexts in contexts()) {
        prop_assume!(expr.fold(&contexts) != Err(EvalError::IdentityLost));
        for answer in awk::ask(&awk::records(&contexts), "value", &expr.to_string()) {
            let expected = evaluate(&expr, &contexts).map(|value| value.to_json());
            prop_assert_eq!(answer.body().ok(), expected.as_deref(), "{}", expr);
        }
    }

    #[test]
    fn awk_reads_json_as_rust_does(value in values(), at in 0..40_usize, damage in select(SYNTAX)) {
        let mut text = value.to_pretty_json();
        if text.is_char_boundary(at) {
            text.insert_str(at, damage);
        }
        let record = awk::record("string", "0 - text", &text);
        for answer in awk::ask(&record, "value", "fromJSON(text)") {
            prop_assert_eq!(answer.value(), Value::from_json(&text), "{}", text);
        }
    }
}

#[test]
fn awk_knows_the_capitals_of_european_letters() {
    let ranges = [
        '\u{a0}'..='\u{17f}',
        'ș'..='ț',
        'ά'..='ώ',
        'Ѐ'..='џ',
        'Ґ'..='ґ',
    ];
    let letters: String = ranges.into_iter().flatten().collect();
    let comparison = format!(
        "'{letters}' == '{}'",
        crate::expr::value::upper_case(&letters)
    );
    for answer in awk::ask("", "test", &comparison) {
        assert_eq!(answer.body(), Ok("true"));
    }
}
