//! Lists, pipelines and simple commands.

use super::{Parsed, Parser, Target};
use crate::shell::command::{is_name, is_name_byte};
use crate::shell::{Assignment, Command, Part, Word};

const CLOSING_KEYWORDS: [&str; 8] = ["then", "elif", "else", "fi", "do", "done", "esac", "}"];

impl Parser<'_> {
    /// Reads commands up to the very end.
    pub(super) fn program(&mut self) -> Parsed<()> {
        self.list()?;
        match self.peek() {
            None => Ok(()),
            Some(_) => Err(self.unexpected()),
        }
    }

    /// Reads commands up to whatever closes the construct around them.
    pub(super) fn list(&mut self) -> Parsed<()> {
        loop {
            self.skip_lines()?;
            if self.at_end_of_list() {
                return Ok(());
            }

            let first = self.syntax.commands.len();
            self.and_or()?;
            if self.at_end_of_list() {
                return Ok(());
            }
            if self.eat("&") {
                for command in &mut self.syntax.commands[first..] {
                    command.background = true;
                }
            } else if !self.eat(";") && !self.at("\n") {
                return Err(self.unexpected());
            }
        }
    }

    fn at_end_of_list(&self) -> bool {
        self.peek().is_none()
            || [")", ";;", ";&"].iter().any(|operator| self.at(operator))
            || CLOSING_KEYWORDS.iter().any(|word| self.at_keyword(word))
    }

    fn and_or(&mut self) -> Parsed<()> {
        self.pipeline()?;
        while self.eat("&&") || self.eat("||") {
            self.skip_lines()?;
            self.branch(Self::pipeline)?;
        }
        Ok(())
    }

    fn pipeline(&mut self) -> Parsed<()> {
        while self.eat_keyword("!") || self.eat_time() {
            self.skip_blanks();
        }

        let start = self.position;
        let mut consumers = Vec::new();
        self.command()?;
        while !self.at("||") && (self.eat("|&") || self.eat("|")) {
            self.skip_lines()?;
            let consumer = self.position;
            self.command()?;
            consumers.push(consumer..self.position);
        }

        // Each stage is fed by the one before, and so by all of them.
        for consumer in consumers {
            self.flow(start..consumer.start, Target::Input(consumer));
        }
        Ok(())
    }

    fn eat_time(&mut self) -> bool {
        let timed = self.eat_keyword("time");
        if timed {
            self.skip_blanks();
            self.eat_keyword("-p");
        }
        timed
    }

    /// Reads one command of any kind, and the blanks after it.
    pub(super) fn command(&mut self) -> Parsed<()> {
        self.nested(|parser| {
            let start = parser.position;
            if !parser.compound()? {
                return parser.simple_command();
            }
            let mut redirects = Vec::new();
            parser.skip_blanks();
            while let Some(redirect) = parser.redirect()? {
                redirects.push(redirect);
                parser.skip_blanks();
            }
            parser.connect(redirects, start..parser.position);
            Ok(())
        })
    }

    fn simple_command(&mut self) -> Parsed<()> {
        let mut command = self.new_command();
        let mut redirects = Vec::new();
        loop {
            if let Some(redirect) = self.redirect()? {
                redirects.push(redirect);
            } else if !self.at_word() {
                break;
            } else if !command.words.is_empty() {
                command.words.push(self.argument()?);
            } else if let Some(assignment) = self.assignment()? {
                command.assignments.push(assignment);
            } else {
                command.words.push(self.word()?);
            }
            command.range.end = self.position;
            self.skip_blanks();
        }

        if command.range.is_empty() {
            return Err(self.unexpected());
        }
        if let [name] = command.words.as_slice()
            && self.at("(")
        {
            return self.function_body(name);
        }
        self.connect(redirects, command.range.clone());
        self.syntax.commands.push(command);
        Ok(())
    }

    pub(super) fn new_command(&self) -> Command {
        Command {
            assignments: Vec::new(),
            words: Vec::new(),
            range: self.position..self.position,
            conditional: self.conditional,
            background: false,
            function: None,
        }
    }

    /// Reads `NAME=value`, `NAME+=value` or `NAME[subscript]=value`, if one starts here.
    fn assignment(&mut self) -> Parsed<Option<Assignment>> {
        let start = self.position;
        let name = self.take_ascii(is_name_byte);
        if is_name(name) && self.at("[") {
            return self.element_assignment(name, start).map(Some);
        }

        let assigns = is_name(name) && (self.at("=") || self.at("+="));
        self.position = start;
        if assigns {
            Ok(self.argument()?.as_assignment())
        } else {
            Ok(None)
        }
    }

    fn element_assignment(&mut self, name: &str, start: usize) -> Parsed<Assignment> {
        self.subscript()?;
        self.eat("+");
        self.expect("=")?;
        let mut value = self.word()?;
        value.parts = vec![Part::Unknown { quoted: true }];
        Ok(Assignment {
            name: name.to_owned(),
            value,
            range: start..self.position,
        })
    }

    /// Reads a word, which may be the `NAME=(a b)` of an assignment or a declaration.
    fn argument(&mut self) -> Parsed<Word> {
        let mut word = self.word()?;
        let opens_array = word.literal().is_some_and(|text| text.ends_with('='));
        if opens_array && self.eat("(") {
            word.parts.push(Part::Array(self.array_elements()?));
            word.range.end = self.position;
        }
        Ok(word)
    }

    fn array_elements(&mut self) -> Parsed<Vec<Word>> {
        let mut elements = Vec::new();
        self.skip_lines()?;
        while self.at_word() {
            let start = self.position;
            let keyed = self.at("[");
            if keyed {
                self.subscript()?;
            }
            let mut element = self.word()?;
            if keyed {
                element.parts = vec![Part::Unknown { quoted: true }];
                element.range.start = start;
            }
            elements.push(element);
            self.skip_lines()?;
        }
        self.expect(")")?;
        Ok(elements)
    }
}
