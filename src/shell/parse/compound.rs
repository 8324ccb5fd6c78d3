//! Groups, branches, loops, functions and `[[ ]]`.

use super::{Parsed, Parser, Target};
use crate::shell::{Assignment, Part, Word};

impl Parser<'_> {
    /// Reads a compound command, if one starts here.
    pub(super) fn compound(&mut self) -> Parsed<bool> {
        if self.at_arithmetic("((") {
            self.arithmetic("((", "))")?;
        } else if self.eat("(") {
            self.list_until(")")?;
        } else if self.eat_keyword("{") {
            self.list_until("}")?;
        } else if self.eat_keyword("[[") {
            self.test()?;
        } else if self.eat_keyword("if") {
            self.if_clause()?;
        } else if self.eat_keyword("while") || self.eat_keyword("until") {
            self.list()?;
            self.loop_body()?;
        } else if self.eat_keyword("for") || self.eat_keyword("select") {
            self.branch(Self::for_clause)?;
        } else if self.eat_keyword("case") {
            self.case_clause()?;
        } else if self.eat_keyword("function") {
            let name = self.next_word()?;
            self.function_body(&name)?;
        } else if self.at_keyword("coproc") {
            return Err(self.error("`coproc` is not understood"));
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    pub(super) fn list_until(&mut self, closer: &str) -> Parsed<()> {
        self.list()?;
        self.expect(closer)
    }

    /// Reads a word that must be there, and the blanks around it.
    fn next_word(&mut self) -> Parsed<Word> {
        self.skip_blanks();
        let word = self.required_word()?;
        self.skip_blanks();
        Ok(word)
    }

    fn if_clause(&mut self) -> Parsed<()> {
        self.list_until("then")?;
        self.branch(|parser| {
            parser.list()?;
            while parser.eat_keyword("elif") {
                parser.list_until("then")?;
                parser.list()?;
            }
            parser.eat_keyword("else");
            parser.list_until("fi")
        })
    }

    fn for_clause(&mut self) -> Parsed<()> {
        self.skip_blanks();
        if self.at("((") {
            self.arithmetic("((", "))")?;
        } else {
            self.loop_variable()?;
        }
        self.skip_blanks();
        self.eat(";");
        self.skip_lines()?;
        self.loop_body()
    }

    fn loop_variable(&mut self) -> Parsed<()> {
        let mut command = self.new_command();
        let variable = self.next_word()?;
        let Some(name) = variable.literal() else {
            return Err(self.error("a loop's variable is not written out"));
        };
        self.skip_lines()?;

        let start = self.position;
        let part = if self.eat_keyword("in") {
            let mut values = Vec::new();
            self.skip_blanks();
            while self.at_word() {
                values.push(self.next_word()?);
            }
            Part::OneOf(values)
        } else {
            self.note_read(variable.range.start, "@");
            Part::Unknown { quoted: true }
        };

        command.range.end = self.position;
        command.assignments.push(Assignment {
            name: name.to_owned(),
            value: Word {
                parts: vec![part],
                range: start..self.position,
            },
            range: command.range.clone(),
        });
        self.syntax.commands.push(command);
        Ok(())
    }

    fn loop_body(&mut self) -> Parsed<()> {
        if self.eat_keyword("{") {
            return self.branch(|parser| parser.list_until("}"));
        }
        self.expect("do")?;
        self.branch(|parser| parser.list_until("done"))
    }

    fn case_clause(&mut self) -> Parsed<()> {
        self.next_word()?;
        self.skip_lines()?;
        self.expect("in")?;
        loop {
            self.skip_lines()?;
            if self.eat_keyword("esac") {
                return Ok(());
            }
            self.eat("(");
            self.next_word()?;
            while self.eat("|") {
                self.next_word()?;
            }
            self.expect(")")?;
            self.branch(Self::list)?;
            if !(self.eat(";;&") || self.eat(";;") || self.eat(";&")) {
                return self.expect("esac");
            }
        }
    }

    /// Reads what follows a function's name.
    pub(super) fn function_body(&mut self, name: &Word) -> Parsed<()> {
        if self.eat("(") {
            self.skip_blanks();
            self.expect(")")?;
        }
        self.skip_lines()?;
        let first = self.syntax.commands.len();
        self.branch(Self::command)?;
        for command in &mut self.syntax.commands[first..] {
            command.function = Some(name.prefix().to_owned());
        }

        let definition = name.range.start..self.position;
        let name = name.prefix().to_owned();
        self.flow(definition, Target::Function(name.clone()));
        self.syntax.functions.push(name);
        Ok(())
    }

    /// Reads the rest of `[[ … ]]`.
    fn test(&mut self) -> Parsed<()> {
        let mut words = Vec::new();
        loop {
            self.skip_lines()?;
            if self.eat_keyword("]]") {
                break;
            }
            let follows_match = words.last().and_then(Word::literal) == Some("=~");
            if follows_match {
                words.push(self.regular_expression()?);
            } else if self.take_ascii(|byte| b"&|()<>".contains(&byte)).is_empty() {
                words.push(self.required_word()?);
            }
        }

        for pair in words.windows(2) {
            let both = pair[0].range.start..pair[1].range.end;
            for operator in pair.iter().filter_map(Word::literal) {
                let compares = matches!(operator, "-eq" | "-ne" | "-lt" | "-le" | "-gt" | "-ge");
                if compares {
                    self.syntax.arithmetic.push(both.clone());
                }
                // These two take a name, which may have a subscript.
                if compares || matches!(operator, "-v" | "-R") {
                    self.syntax.evaluated.push(both.clone());
                }
            }
        }
        Ok(())
    }
}
