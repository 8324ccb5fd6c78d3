//! Tokens to a tree. Each method reads one level of precedence, loosest first.

use std::ops::Range;

use super::error::ParseError;
use super::function::Function;
use super::lexer::{self, Token};
use super::tree::{Comparison, Expr, Logic};
use super::value::Value;

/// GitHub's limits.
const MAX_DEPTH: usize = 50;
const MAX_LENGTH: usize = 21_000;

type Parsed = Result<Expr, ParseError>;

impl Expr {
    /// Reads an expression without its `${{ }}`. Any name is taken as a context: which ones
    /// exist depends on the place, so the caller checks `paths`.
    pub fn parse(text: &str) -> Result<Expr, ParseError> {
        if text.len() > MAX_LENGTH && text.encode_utf16().count() > MAX_LENGTH {
            let message = format!("this expression is longer than {MAX_LENGTH} characters");
            let error = ParseError::new(message, 0..text.len());
            return Err(error.with_help("split it, or move the work into a step"));
        }
        let mut parser = Parser {
            text,
            tokens: lexer::tokens(text)?,
            position: 0,
            nesting: 0,
        };
        if parser.tokens.is_empty() {
            return Ok(Expr::Literal(Value::Null));
        }
        let expr = parser.or()?;
        if parser.position < parser.tokens.len() {
            return Err(parser.unexpected());
        }
        Ok(expr)
    }
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<(Token<'a>, Range<usize>)>,
    position: usize,
    nesting: usize,
}

impl Parser<'_> {
    fn or(&mut self) -> Parsed {
        self.logical(Logic::Or, Self::and)
    }

    fn and(&mut self) -> Parsed {
        self.logical(Logic::And, Self::equality)
    }

    fn equality(&mut self) -> Parsed {
        self.comparisons(&[Comparison::Equal, Comparison::NotEqual], Self::order)
    }

    fn order(&mut self) -> Parsed {
        use Comparison::{Greater, GreaterOrEqual, Less, LessOrEqual};
        self.comparisons(&[Less, LessOrEqual, Greater, GreaterOrEqual], Self::not)
    }

    fn not(&mut self) -> Parsed {
        if !self.eat("!") {
            return self.operand();
        }
        let operand = self.nested(Self::not)?;
        self.within_depth(Expr::Not(operand.into()))
    }

    fn operand(&mut self) -> Parsed {
        let base = match self.tokens.get(self.position).cloned() {
            Some((Token::Literal(value), _)) => {
                self.position += 1;
                return Ok(Expr::Literal(value));
            }
            Some((Token::Name(name), range)) => {
                self.position += 1;
                if self.eat("(") {
                    self.call(name, range)?
                } else {
                    Expr::Context(name.to_ascii_lowercase())
                }
            }
            _ => {
                self.expect("(")?;
                let inner = self.nested(Self::or)?;
                self.expect(")")?;
                inner
            }
        };
        self.keys(base)
    }

    fn keys(&mut self, mut base: Expr) -> Parsed {
        loop {
            let bracket = self.eat("[");
            if !bracket && !self.eat(".") {
                return Ok(base);
            }
            let indexed = if self.eat("*") {
                Expr::Filter(base.into())
            } else if bracket {
                Expr::Index(base.into(), self.nested(Self::or)?.into())
            } else {
                Expr::Index(base.into(), self.name()?.into())
            };
            if bracket {
                self.expect("]")?;
            }
            base = self.within_depth(indexed)?;
        }
    }

    fn name(&mut self) -> Parsed {
        let Some(&(Token::Name(name), _)) = self.tokens.get(self.position) else {
            return Err(self.unexpected());
        };
        self.position += 1;
        Ok(Expr::literal(name))
    }

    fn call(&mut self, name: &str, range: Range<usize>) -> Parsed {
        let Some(function) = Function::named(name) else {
            let error = ParseError::new(format!("unknown function `{name}`"), range);
            let names = Function::ALL.map(|function| format!("`{function}`"));
            return Err(error.with_help(format!("the functions are {}", names.join(", "))));
        };
        let mut arguments = Vec::new();
        while !self.eat(")") {
            if !arguments.is_empty() {
                self.expect(",")?;
            }
            arguments.push(self.nested(Self::or)?);
        }
        if !function.takes(arguments.len()) {
            let error =
                ParseError::new(format!("wrong number of arguments for `{function}`"), range);
            return Err(error.with_help(format!("write `{function}({})`", function.parameters())));
        }
        self.within_depth(Expr::Call(function, arguments))
    }

    fn logical(&mut self, logic: Logic, operand: fn(&mut Self) -> Parsed) -> Parsed {
        let first = operand(self)?;
        if !self.eat(logic.symbol()) {
            return Ok(first);
        }
        let mut operands = vec![first, operand(self)?];
        while self.eat(logic.symbol()) {
            operands.push(operand(self)?);
        }
        self.within_depth(Expr::logical(logic, operands))
    }

    fn comparisons(
        &mut self,
        operators: &[Comparison],
        operand: fn(&mut Self) -> Parsed,
    ) -> Parsed {
        let mut left = operand(self)?;
        while let Some(operator) = operators
            .iter()
            .find(|operator| self.eat(operator.symbol()))
        {
            let right = operand(self)?;
            left = self.within_depth(Expr::Compare(*operator, left.into(), right.into()))?;
        }
        Ok(left)
    }

    /// Bounds the recursion, which goes down before there is a tree to measure.
    fn nested(&mut self, read: fn(&mut Self) -> Parsed) -> Parsed {
        if self.nesting == MAX_DEPTH {
            return Err(self.too_deep());
        }
        self.nesting += 1;
        let expr = read(self);
        self.nesting -= 1;
        expr
    }

    fn within_depth(&self, expr: Expr) -> Parsed {
        if depth(&expr) > MAX_DEPTH {
            return Err(self.too_deep());
        }
        Ok(expr)
    }

    fn eat(&mut self, symbol: &'static str) -> bool {
        let next = self.tokens.get(self.position);
        let found = next.is_some_and(|(token, _)| *token == Token::Symbol(symbol));
        self.position += usize::from(found);
        found
    }

    fn expect(&mut self, symbol: &'static str) -> Result<(), ParseError> {
        if self.eat(symbol) {
            return Ok(());
        }
        Err(self.unexpected())
    }

    fn unexpected(&self) -> ParseError {
        match self.tokens.get(self.position) {
            Some((_, range)) => lexer::unexpected(&self.text[range.clone()], range.clone()),
            None => ParseError::new("this expression ends too early", self.last_range())
                .with_help("an operand or a closing bracket is missing"),
        }
    }

    fn too_deep(&self) -> ParseError {
        let message = format!("this expression is nested more than {MAX_DEPTH} deep");
        ParseError::new(message, self.last_range()).with_help("split it into several")
    }

    fn last_range(&self) -> Range<usize> {
        self.tokens[self.position.saturating_sub(1)].1.clone()
    }
}

fn depth(expr: &Expr) -> usize {
    1 + expr.operands().map(depth).max().unwrap_or(0)
}
