//! Bicep's declarations, in `.bicep` and `.bicepparam` files. Types are skipped, not understood.

use std::collections::HashSet;

use stowplan_core::ReadError;

use super::bicep_expression::{Parsed, Parser};
use super::bicep_lexer::BicepToken;
use super::{
    Declaration, DeclarationKind, Language, Repeat, SourceFile, SourceParameter, Symbol, Syntax, SyntaxKind, Unit,
};
use crate::paths::folder_of;

/// The unit, and for a parameter file the template that it is `using`.
pub fn parse(file: &str, text: &str) -> Result<(Unit, Option<String>), ReadError> {
    let source = SourceFile::new(file, text);
    let mut unit = Unit::new(Language::Bicep, folder_of(file));
    let using = Parser::new(&source, false).and_then(|mut parser| parser.statements(&mut unit));
    let using = using.map_err(|(at, problem)| {
        ReadError::of_syntax(&source.origin(at), text, format!("This is not valid Bicep: {problem}."))
    })?;
    Ok((unit, using))
}

/// Inside its parent, a nested resource goes by the end of its path. The first to have that name keeps it.
fn add_short_names(unit: &mut Unit, path: &str) {
    for (at, separator) in path.match_indices("::") {
        let alias = Symbol::Variable(Syntax::new(SyntaxKind::Name(path.to_owned()), None));
        unit.symbols.entry(path[at + separator.len()..].to_owned()).or_insert(alias);
    }
}

impl Parser<'_> {
    fn statements(&mut self, unit: &mut Unit) -> Parsed<Option<String>> {
        let mut using = None;
        let mut declared = HashSet::new();
        loop {
            let decorators = self.decorators()?;
            let start = self.offset();
            let mut claim = |name: &str| {
                if declared.insert(name.to_owned()) {
                    Ok(())
                } else {
                    Err((start, format!("`{name}` is declared twice")))
                }
            };
            match self.word() {
                _ if *self.token() == BicepToken::End => return Ok(using),
                "param" => {
                    let parameter = self.parameter(&decorators)?;
                    claim(&parameter.name)?;
                    unit.symbols.insert(parameter.name.clone(), Symbol::Parameter(parameter));
                }
                "var" => {
                    let (name, value) = self.assignment()?;
                    claim(&name)?;
                    unit.symbols.insert(name, Symbol::Variable(value));
                }
                "output" => {
                    let (name, value) = self.assignment()?;
                    if decorators.iter().any(|decorator| decorator.source().ends_with("secure()")) {
                        unit.secret_outputs.push(name.clone());
                    }
                    unit.outputs.insert(name, value);
                }
                "func" => unit.symbols.extend([self.function()?]),
                "resource" | "module" => {
                    let (name, declaration) = self.resource()?;
                    claim(&name)?;
                    unit.declare(name, declaration);
                    for (name, child) in std::mem::take(&mut self.nested) {
                        add_short_names(unit, &name);
                        unit.declare(name, child);
                    }
                }
                "using" => {
                    self.advance();
                    using = self.expression()?.as_text().map(|path| path.to_string());
                    self.skip_until(&[]);
                }
                "import" => self.import(unit)?,
                "targetScope" => {
                    self.advance();
                    self.expect("=")?;
                    unit.is_above_groups = self.expression()?.as_text().is_some_and(|it| &*it != "resourceGroup");
                }
                "metadata" | "type" | "extension" | "provider" | "extends" | "assert" | "test" => {
                    self.skip_until(&[]);
                }
                _ => return self.fail("a declaration"),
            }
        }
    }

    /// `import * as names from 'file'`, or `import { name, other as alias } from 'file'`.
    fn import(&mut self, unit: &mut Unit) -> Parsed<()> {
        self.advance();
        let start = self.offset();
        let mut namespace = format!("$import{start}");
        let mut names = Vec::new();
        if self.take("*") {
            self.expect("as")?;
            namespace = self.name()?.to_owned();
        } else if self.take("{") {
            names = self.separated("}", |this| {
                let name = this.advance();
                Ok((name, if this.take("as") { this.name()? } else { name }))
            })?;
        }
        if self.take("from") {
            let path = self.string()?.as_text().unwrap_or_default();
            for (name, alias) in names {
                let member =
                    SyntaxKind::Index(Syntax::new(SyntaxKind::Name(namespace.clone()), None), Syntax::literal(name));
                let member = self.since(start, member);
                unit.symbols.insert(format!("func.{}", alias.to_lowercase()), Symbol::Variable(member.clone()));
                unit.symbols.insert(alias.to_owned(), Symbol::Variable(member));
            }
            unit.symbols.insert(namespace, Symbol::Import(path.to_string()));
        }
        self.skip_until(&[]);
        Ok(())
    }

    pub fn decorators(&mut self) -> Parsed<Vec<Syntax>> {
        let mut decorators = Vec::new();
        self.skip_newlines();
        while self.take("@") {
            decorators.push(self.expression()?);
            self.skip_newlines();
        }
        Ok(decorators)
    }

    /// Skips to the end of the statement or to one of `stops`, and returns the first word that it skipped.
    fn skip_until(&mut self, stops: &[&str]) -> String {
        let first = self.word().to_owned();
        let (mut depth, mut last) = (0usize, "");
        loop {
            if depth == 0 && self.word() == "\n" {
                self.advance();
                // A union type may go on in the next line.
                if self.word() != "|" && !matches!(last, "|" | "=") {
                    return first;
                }
            }
            match self.word() {
                _ if *self.token() == BicepToken::End => return first,
                word if depth == 0 && stops.contains(&word) => return first,
                "{" | "[" | "(" => depth += 1,
                "}" | "]" | ")" => depth = depth.saturating_sub(1),
                _ => {}
            }
            last = self.advance();
        }
    }

    fn assignment(&mut self) -> Parsed<(String, Syntax)> {
        self.advance();
        let name = self.name()?.to_owned();
        self.skip_until(&["="]);
        self.expect("=")?;
        Ok((name, self.expression()?))
    }

    fn parameter(&mut self, decorators: &[Syntax]) -> Parsed<SourceParameter> {
        let origin = self.source.place(self.offset());
        self.advance();
        let name = self.name()?.to_owned();
        let start = self.offset();
        self.skip_until(&["="]);
        let type_name = self.since(start, SyntaxKind::Unsupported).source().trim().to_owned();
        let default = if self.take("=") {
            Some(self.expression()?)
        } else {
            type_name.ends_with('?').then(|| Syntax::literal(crate::value::Val::default()))
        };
        let decorator = |wanted: &str| {
            decorators.iter().find_map(|it| {
                if let SyntaxKind::Call(name, arguments) = &it.kind {
                    (name == wanted).then_some(arguments)
                } else {
                    None
                }
            })
        };
        let description = decorator("description").and_then(|arguments| arguments.first()?.as_text());
        Ok(SourceParameter {
            name,
            default,
            constraint: None,
            type_name,
            description,
            is_secret: decorator("secure").is_some(),
            takes_null: false,
            limits: super::Limits::of_template(&|name| decorator(name)?.first().cloned()),
            origin,
        })
    }

    fn function(&mut self) -> Parsed<(String, Symbol)> {
        self.advance();
        let name = self.name()?.to_lowercase();
        self.expect("(")?;
        let mut parameters = Vec::new();
        while {
            self.skip_newlines();
            !self.take(")")
        } {
            parameters.push(self.name()?.to_owned());
            self.skip_until(&[",", ")"]);
            self.take(",");
        }
        self.skip_until(&["=>"]);
        self.expect("=>")?;
        let body = self.expression()?;
        Ok((format!("func.{name}"), Symbol::Variable(body.with(SyntaxKind::Lambda(parameters, body.clone())))))
    }

    /// A resource or a module. Resources written inside it are left in `nested`.
    pub fn resource(&mut self) -> Parsed<(String, Declaration)> {
        let origin = self.source.place(self.offset());
        let is_module = self.advance() == "module";
        let name = self.name()?;
        let source = self.string()?.as_text().unwrap_or_default().to_string();
        let is_existing = self.take("existing");
        self.expect("=")?;
        self.skip_newlines();
        let header = if self.word() == "[" { self.loop_head()? } else { None };
        let condition = self.condition()?;
        let first_child = self.nested.len();
        let body = self.object()?.at(&origin);
        if header.is_some() {
            self.expect("]")?;
        }
        for (path, child) in self.nested[first_child..].iter_mut() {
            *path = format!("{name}::{path}");
            child.parent = Some(child.parent.as_ref().map_or(name.to_owned(), |inner| format!("{name}::{inner}")));
            if let DeclarationKind::Resource(kind) = &mut child.what
                && !kind.split('/').next().is_some_and(|provider| provider.contains('.'))
            {
                *kind = format!("{}/{kind}", source.split('@').next().unwrap_or_default());
            }
        }
        let what = if is_module { DeclarationKind::Module(source) } else { DeclarationKind::Resource(source) };
        Ok((
            name.to_owned(),
            Declaration {
                is_existing,
                condition,
                repeat: header.map(Repeat::Each),
                ..Declaration::new(name, what, body)
            },
        ))
    }
}
