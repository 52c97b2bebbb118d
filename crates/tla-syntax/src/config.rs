//! The parser for TLC's `.cfg` files, which reuses the module parser's lexer and token cursor.

use std::fmt;

use crate::ast::Name;
use crate::error::{Error, ErrorKind, Result};
use crate::lexer::{TokenKind, tokenize};
use crate::parser::Parser;
use crate::span::Span;

const SUPPORTED_KEYWORDS: &str = "CONSTANT CONSTANTS INIT NEXT SPECIFICATION INVARIANT INVARIANTS PROPERTY \
    PROPERTIES CONSTRAINT CONSTRAINTS ACTION_CONSTRAINT ACTION_CONSTRAINTS SYMMETRY VIEW ALIAS \
    POSTCONDITION POSTCONDITIONS CHECK_DEADLOCK";

/// The keywords of unimplemented sections that affect the verdict. A non-empty section with such a
/// keyword is an error.
const UNSUPPORTED_KEYWORDS: &str = "TYPE TYPE_CONSTRAINT _PERIODIC _RL_REWARD _POSSIBLE";

#[derive(Default)]
pub struct Config {
    pub constants: Vec<ConstantEntry>,
    pub specification: Option<Name>,
    pub init: Option<Name>,
    pub next: Option<Name>,
    pub invariants: Vec<Name>,
    pub properties: Vec<Name>,
    pub constraints: Vec<Name>,
    pub action_constraints: Vec<Name>,
    pub postconditions: Vec<Name>,
    pub symmetry: Option<Name>,
    pub view: Option<Name>,
    pub alias: Option<Name>,
    pub check_deadlock: Option<bool>,
    /// Every name and string in order of appearance.
    pub interned_names: Vec<String>,
}

pub struct ConstantEntry {
    pub name: Name,
    /// The arguments `a` and `b` of `Op(a, b) = value`.
    pub arguments: Vec<Literal>,
    /// The module name `M` in `N <- [M] Def`.
    pub module: Option<Name>,
    pub assignment: ConstantAssignment,
    /// The span of `assignment`, including the leading `=` or `<-`.
    pub span: Span,
}

pub enum ConstantAssignment {
    Value(Literal),
    Definition(Name),
}

#[derive(Clone)]
pub enum Literal {
    Bool(bool),
    Int(i32),
    String(String),
    ModelValue(String),
    Set(Vec<Literal>),
}

pub fn parse_config(file: u32, text: &str) -> Result<Config> {
    let tokens = tokenize(file, text, 0);
    let tokens = tokens.map_err(|error| error.map_kind(ErrorKind::Module, ErrorKind::Config))?;
    let config = Parser::new(tokens).parse_sections();
    config.map_err(|error| error.map_kind(ErrorKind::Module, ErrorKind::ConfigSyntax))
}

impl Parser<'_> {
    fn parse_sections(&mut self) -> Result<Config> {
        let mut config =
            Config { interned_names: self.collect_interned_names(), ..Config::default() };
        while self.peek().kind != TokenKind::End {
            if !self.is_at_keyword() {
                return Err(
                    self.create_expected_error("a keyword such as CONSTANT, INIT or INVARIANT")
                );
            }
            let keyword = self.advance_as_name();
            match keyword.text.as_str() {
                "CONSTANT" | "CONSTANTS" => {
                    while self.is_at_entry() {
                        config.constants.push(self.parse_constant_entry()?);
                    }
                }
                "INVARIANT" | "INVARIANTS" => self.parse_entry_names(&mut config.invariants)?,
                "PROPERTY" | "PROPERTIES" => self.parse_entry_names(&mut config.properties)?,
                "CONSTRAINT" | "CONSTRAINTS" => self.parse_entry_names(&mut config.constraints)?,
                "ACTION_CONSTRAINT" | "ACTION_CONSTRAINTS" => {
                    self.parse_entry_names(&mut config.action_constraints)?
                }
                "POSTCONDITION" | "POSTCONDITIONS" => {
                    self.parse_entry_names(&mut config.postconditions)?
                }
                "SYMMETRY" => {
                    set_unique_section(&mut config.symmetry, &keyword, self.parse_entry_name()?)?
                }
                "VIEW" => set_unique_section(&mut config.view, &keyword, self.parse_entry_name()?)?,
                "ALIAS" => {
                    set_unique_section(&mut config.alias, &keyword, self.parse_entry_name()?)?
                }
                "SPECIFICATION" => set_unique_section(
                    &mut config.specification,
                    &keyword,
                    self.parse_entry_name()?,
                )?,
                "INIT" => set_unique_section(&mut config.init, &keyword, self.parse_entry_name()?)?,
                "NEXT" => set_unique_section(&mut config.next, &keyword, self.parse_entry_name()?)?,
                "CHECK_DEADLOCK" => {
                    set_unique_section(&mut config.check_deadlock, &keyword, self.parse_boolean()?)?
                }
                unsupported_keyword if self.is_at_entry() => {
                    return Err(
                        Error::unsupported_error(unsupported_keyword).with_span(keyword.span)
                    );
                }
                _empty_section => {}
            }
        }
        Ok(config)
    }

    fn is_at_keyword(&self) -> bool {
        let token = self.peek();
        let mut keywords = SUPPORTED_KEYWORDS.split(' ').chain(UNSUPPORTED_KEYWORDS.split(' '));
        token.kind != TokenKind::String && keywords.any(|keyword| keyword == token.text)
    }

    fn is_at_entry(&self) -> bool {
        self.peek().kind != TokenKind::End && !self.is_at_keyword()
    }

    fn parse_entry_names(&mut self, names: &mut Vec<Name>) -> Result<()> {
        while self.is_at_entry() {
            if self.peek().is(",") {
                return Err(
                    self.create_expected_error("a name (separate names with spaces, not commas)")
                );
            }
            names.push(self.parse_entry_name()?);
        }
        Ok(())
    }

    fn parse_entry_name(&mut self) -> Result<Name> {
        if !self.is_at_entry() {
            return Err(self.create_expected_error("a name"));
        }
        let mut name = self.parse_name()?;
        while self.eat("!") {
            name.text = format!("{}!{}", name.text, self.parse_name()?.text);
        }
        Ok(Name { span: self.get_span_from(name.span), ..name })
    }

    fn parse_boolean(&mut self) -> Result<bool> {
        match self.peek().text {
            "TRUE" | "FALSE" => Ok(self.advance().text == "TRUE"),
            _ => Err(self.create_expected_error("TRUE or FALSE")),
        }
    }

    fn parse_constant_entry(&mut self) -> Result<ConstantEntry> {
        let name = self.parse_entry_name()?;
        let mut arguments = Vec::new();
        if self.eat("(") {
            arguments = self.parse_list(Self::parse_literal)?;
            self.expect(")")?;
        }
        let start = self.peek().span;
        let is_override = arguments.is_empty() && self.eat("<-");
        if !is_override && !self.eat("=") {
            return Err(self.create_expected_error(&format!(
                "`= value` or `<- Definition` after `{}`",
                name.text
            )));
        }
        let mut module = None;
        if self.eat("[") {
            module = Some(self.parse_name()?);
            self.expect("]")?;
        }
        let assignment = match is_override {
            true => ConstantAssignment::Definition(self.parse_entry_name()?),
            false => ConstantAssignment::Value(self.parse_literal()?),
        };
        Ok(ConstantEntry { name, arguments, module, assignment, span: self.get_span_from(start) })
    }

    fn parse_literal(&mut self) -> Result<Literal> {
        if self.eat("{") {
            self.enter_nesting_level()?;
            let items = if self.peek().is("}") {
                Vec::new()
            } else {
                self.parse_list(Self::parse_literal)?
            };
            self.expect("}")?;
            self.depth -= 1;
            return Ok(Literal::Set(items));
        }
        let token = self.peek();
        let literal = match (token.kind, token.text) {
            (TokenKind::Name, "TRUE" | "FALSE") => Some(Literal::Bool(token.text == "TRUE")),
            (TokenKind::Name, name) if self.is_at_entry() => {
                Some(Literal::ModelValue(name.to_owned()))
            }
            (TokenKind::String, text) => Some(Literal::String(text.to_owned())),
            (TokenKind::Number, digits) => digits.parse().ok().map(Literal::Int),
            _ => None,
        };
        let expected = "a natural number, a string, a model value or a set \
            (for anything else, define it in the module and use `<-`)";
        let literal = literal.ok_or_else(|| self.create_expected_error(expected))?;
        self.advance();
        Ok(literal)
    }
}

fn set_unique_section<T>(section: &mut Option<T>, keyword: &Name, value: T) -> Result<()> {
    if section.replace(value).is_none() {
        return Ok(());
    }
    let message = format!("Duplicate config section `{}`. Remove one of the two.", keyword.text);
    Err(Error::module_error(keyword.span, message))
}

impl fmt::Display for ConstantAssignment {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            ConstantAssignment::Value(literal) => write!(formatter, "= {literal}"),
            ConstantAssignment::Definition(name) => write!(formatter, "<- {}", name.text),
        }
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Literal::Bool(value) => formatter.write_str(if *value { "TRUE" } else { "FALSE" }),
            Literal::Int(value) => write!(formatter, "{value}"),
            Literal::String(text) => write!(formatter, "\"{text}\""),
            Literal::ModelValue(name) => formatter.write_str(name),
            Literal::Set(items) => {
                let items: Vec<String> = items.iter().map(Literal::to_string).collect();
                write!(formatter, "{{{}}}", items.join(", "))
            }
        }
    }
}
