//! Numbers to and from text, as GitHub's runner converts them.

/// Blank text is 0, and text that is no number is NaN.
pub fn parse(text: &str) -> f64 {
    let text = text.trim_matches([' ', '\t', '\n', '\r', '\x0b', '\x0c']);
    let is_decimal = |byte: u8| byte.is_ascii_digit() || b"+-.eE".contains(&byte);
    match text.split_at_checked(2) {
        Some(("0x", digits)) => integer(digits, 16),
        Some(("0o", digits)) => integer(digits, 8),
        _ if text.is_empty() => 0.0,
        _ if matches!(text, "Infinity" | "+Infinity") => f64::INFINITY,
        _ if text == "-Infinity" => f64::NEG_INFINITY,
        _ if text.bytes().all(is_decimal) => text.parse().unwrap_or(f64::NAN),
        _ => f64::NAN,
    }
}

/// The runner reads these into 32 bits with a sign.
fn integer(digits: &str, radix: u32) -> f64 {
    match u32::from_str_radix(digits, radix) {
        Ok(bits) if !digits.starts_with('+') => f64::from(bits.cast_signed()),
        _ => f64::NAN,
    }
}

/// Rounded to 15 digits.
pub fn to_text(number: f64) -> String {
    with_digits(number, 15)
}

/// Text that reads back as the same number.
pub fn to_exact_text(number: f64) -> String {
    let short = to_text(number);
    if parse(&short) == number {
        short
    } else {
        with_digits(number, 17)
    }
}

/// What C's `printf` gives for `%.*G`.
fn with_digits(number: f64, digits: i32) -> String {
    if number == f64::from(number as i32) {
        return (number as i32).to_string();
    }
    let scientific = format!("{number:.*e}", digits as usize - 1);
    let Some((mantissa, exponent)) = scientific.split_once('e') else {
        return scientific.replace("inf", "Infinity");
    };
    let exponent: i32 = exponent.parse().expect("Rust prints a decimal exponent");
    if (-4..digits).contains(&exponent) {
        let fixed = format!("{number:.*}", (digits - 1 - exponent) as usize);
        without_trailing_zeros(&fixed).to_owned()
    } else {
        format!("{}E{exponent:+03}", without_trailing_zeros(mantissa))
    }
}

fn without_trailing_zeros(text: &str) -> &str {
    if text.contains('.') {
        text.trim_end_matches('0').trim_end_matches('.')
    } else {
        text
    }
}
