//! The little of `$((…))` that scripts use to work out a size.

const DEEPEST: usize = 16;

/// Works out `+`, `-`, `*`, `/`, `%` and brackets. Anything else gives `None`.
pub fn evaluate(text: &str, variable: &dyn Fn(&str) -> Option<i64>) -> Option<i64> {
    let mut reader = Reader {
        rest: text,
        variable,
    };
    let result = reader.sum(0)?;
    reader.rest.trim().is_empty().then_some(result)
}

struct Reader<'a> {
    rest: &'a str,
    variable: &'a dyn Fn(&str) -> Option<i64>,
}

impl Reader<'_> {
    fn sum(&mut self, depth: usize) -> Option<i64> {
        let mut total = self.product(depth)?;
        loop {
            total = match self.take(&['+', '-']) {
                Some('+') => total.checked_add(self.product(depth)?)?,
                Some(_) => total.checked_sub(self.product(depth)?)?,
                None => return Some(total),
            };
        }
    }

    fn product(&mut self, depth: usize) -> Option<i64> {
        let mut total = self.operand(depth)?;
        loop {
            total = match self.take(&['*', '/', '%']) {
                Some('*') => total.checked_mul(self.operand(depth)?)?,
                Some('/') => total.checked_div(self.operand(depth)?)?,
                Some(_) => total.checked_rem(self.operand(depth)?)?,
                None => return Some(total),
            };
        }
    }

    fn operand(&mut self, depth: usize) -> Option<i64> {
        if depth < DEEPEST && self.take(&['(']).is_some() {
            let inner = self.sum(depth + 1)?;
            return self.take(&[')']).map(|_| inner);
        }
        let text = self.rest.trim_start();
        self.rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        match &text[..text.len() - self.rest.len()] {
            octal if octal.starts_with('0') => i64::from_str_radix(octal, 8).ok(),
            word => word.parse().ok().or_else(|| (self.variable)(word)),
        }
    }

    fn take(&mut self, signs: &[char]) -> Option<char> {
        let text = self.rest.trim_start();
        self.rest = text.strip_prefix(signs)?;
        text.chars().next()
    }
}
