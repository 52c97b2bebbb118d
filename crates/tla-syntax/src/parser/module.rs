//! Parses a module's header, declarations and definitions.

use super::Parser;
use crate::ast::{Binder, Expr, ExprKind, Instance, Module, ModuleItem, Name, Signature};
use crate::error::{Error, Result};
use crate::lexer::{TokenKind, tokenize};
use crate::span::Span;
use crate::symbols::{POSTFIX_OPERATORS, find_infix_operator};

/// Parses the first module whose header is at or after `start_offset`.
pub fn parse_module_from(file: u32, text: &str, start_offset: usize) -> Result<Module> {
    let Some(header_offset) = find_header(&text[start_offset..]) else {
        let message = "This file has no module header. Start it with `---- MODULE Name ----`.";
        return Err(Error::module_error(Span { file, start: 0, end: 0 }, message));
    };
    let mut parser = Parser::new(tokenize(file, text, start_offset + header_offset)?);
    Ok(Module { interned_names: parser.collect_interned_names(), ..parser.parse_module()? })
}

pub fn parse_module(file: u32, text: &str) -> Result<Module> {
    parse_module_from(file, text, 0)
}

pub fn parse_expression(file: u32, text: &str) -> Result<Expr> {
    let mut parser = Parser::new(tokenize(file, text, 0)?);
    let expr = parser.parse_expression()?;
    if parser.peek().kind != TokenKind::End {
        return Err(parser.create_expected_error("the end of the expression"));
    }
    Ok(expr)
}

/// Returns the byte offset of the first module header in `text`. Does not use the lexer, because
/// arbitrary text may precede the header.
pub fn find_header(text: &str) -> Option<usize> {
    list_headers(text).next().map(|(start, _)| start)
}

/// Returns the byte offset of the header of module `name` in `text`, which may contain several
/// modules.
pub fn find_module(text: &str, name: &str) -> Option<usize> {
    list_headers(text).find(|(_, module_name)| *module_name == name).map(|(start, _)| start)
}

fn list_headers(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.match_indices("MODULE").filter_map(|(offset, keyword)| {
        let (preceding_text, following_text) =
            (text[..offset].trim_end(), text[offset + keyword.len()..].trim_start());
        let name = following_text
            .split(|character: char| !character.is_ascii_alphanumeric() && character != '_')
            .next()?;
        preceding_text.ends_with("----").then(|| (preceding_text.len() - 4, name))
    })
}

impl Parser<'_> {
    fn parse_module(&mut self) -> Result<Module> {
        self.expect("----")?;
        self.expect("MODULE")?;
        let name = self.parse_name()?;
        self.expect("----")?;
        let extends =
            if self.eat("EXTENDS") { self.parse_list(Self::parse_name)? } else { Vec::new() };
        let mut items = Vec::new();
        while !self.eat("====") {
            items.extend(self.parse_module_item()?);
        }
        Ok(Module { name, extends, items, interned_names: Vec::new() })
    }

    fn parse_module_item(&mut self) -> Result<Option<ModuleItem>> {
        let token = self.peek();
        let item = if token.is("----") && self.peek_nth(1).is("MODULE") {
            self.enter_nesting_level()?;
            let module = self.parse_module()?;
            self.depth -= 1;
            ModuleItem::Module(module.into())
        } else if self.eat("----") {
            return Ok(None);
        } else if token.kind == TokenKind::End {
            return Err(self.create_expected_error("the module's closing line, `====`"));
        } else if self.eat("CONSTANT") || self.eat("CONSTANTS") {
            ModuleItem::Constants(self.parse_list(Self::parse_signature)?)
        } else if self.eat("VARIABLE") || self.eat("VARIABLES") {
            ModuleItem::Variables(self.parse_list(Self::parse_name)?)
        } else if self.eat("ASSUME") || self.eat("ASSUMPTION") {
            ModuleItem::Assume(self.parse_statement_name()?, self.parse_expression()?)
        } else if self.is_at_theorem() {
            return self.parse_theorem();
        } else {
            self.parse_definition()?
        };
        Ok(Some(item))
    }

    /// Parses the optional `Name ==` prefix of an assumption or a theorem.
    pub(super) fn parse_statement_name(&mut self) -> Result<Option<Name>> {
        if !self.peek_nth(1).is("==") {
            return Ok(None);
        }
        let name = self.parse_name()?;
        self.advance();
        Ok(Some(name))
    }

    /// Parses an item that is valid both in a module and in a `LET`.
    pub(super) fn parse_definition(&mut self) -> Result<ModuleItem> {
        if self.eat("RECURSIVE") {
            return Ok(ModuleItem::Recursive(self.parse_list(Self::parse_signature)?));
        }
        let is_local = self.eat("LOCAL");
        if self.eat("INSTANCE") {
            let instance = self.parse_instance()?;
            return Ok(ModuleItem::Instance { is_local, name: None, params: Vec::new(), instance });
        }
        if self.peek_nth(1).is("[") {
            return self.parse_function_definition(is_local);
        }
        let (name, params) = self.parse_definition_head()?;
        self.expect("==")?;
        Ok(if self.eat("INSTANCE") {
            ModuleItem::Instance {
                is_local,
                name: Some(name),
                params,
                instance: self.parse_instance()?,
            }
        } else {
            ModuleItem::Definition { is_local, name, params, body: self.parse_expression()? }
        })
    }

    fn parse_function_definition(&mut self, is_local: bool) -> Result<ModuleItem> {
        let name = self.parse_name()?;
        self.expect("[")?;
        let bounds = self.parse_bounds()?;
        self.expect("]")?;
        self.expect("==")?;
        let kind = ExprKind::Binder(Binder::Function, bounds, Box::new(self.parse_expression()?));
        Ok(ModuleItem::Function {
            is_local,
            body: Expr { span: self.get_span_from(name.span), kind },
            name,
        })
    }

    fn parse_definition_head(&mut self) -> Result<(Name, Vec<Signature>)> {
        let create_parameter = |name| Signature { name, arity: 0 };
        if self.peek().is("-.") {
            return Ok((self.advance_as_name(), vec![create_parameter(self.parse_name()?)]));
        }
        let first_name =
            self.parse_name().map_err(|_| self.create_expected_error("a definition"))?;
        let next_token = self.peek();
        if next_token.kind == TokenKind::Symbol && find_infix_operator(next_token.text).is_some() {
            if next_token.is("=") {
                return Err(self.create_expected_error("`==`, which starts a definition"));
            }
            Ok((
                self.advance_as_name(),
                vec![create_parameter(first_name), create_parameter(self.parse_name()?)],
            ))
        } else if POSTFIX_OPERATORS.iter().any(|symbol| next_token.is(symbol)) {
            Ok((self.advance_as_name(), vec![create_parameter(first_name)]))
        } else if self.eat("(") {
            let params = self.parse_list(Self::parse_signature)?;
            self.expect(")")?;
            Ok((first_name, params))
        } else {
            Ok((first_name, Vec::new()))
        }
    }

    fn parse_signature(&mut self) -> Result<Signature> {
        if self.eat("_") {
            let name = self.advance_as_name();
            return Ok(Signature { name, arity: 1 + usize::from(self.eat("_")) });
        }
        let (name, mut arity) = (self.parse_name()?, 0);
        if self.eat("(") {
            arity = self.parse_list(|parser| parser.expect("_"))?.len();
            self.expect(")")?;
        }
        Ok(Signature { name, arity })
    }

    fn parse_instance(&mut self) -> Result<Instance> {
        let module = self.parse_name()?;
        let parse_substitution = |parser: &mut Self| {
            let name = parser.advance_as_name();
            parser.expect("<-")?;
            Ok((name, parser.parse_argument()?))
        };
        let substitutions =
            if self.eat("WITH") { self.parse_list(parse_substitution)? } else { Vec::new() };
        Ok(Instance { module, substitutions })
    }
}
