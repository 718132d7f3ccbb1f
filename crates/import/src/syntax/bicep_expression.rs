//! Bicep's expressions, of which ARM's are a subset.

use stowplan_core::document::MAX_DEPTH;

use super::bicep_lexer::{BicepToken, SyntaxError, Tokens, tokenize};
use super::{Binding, Declaration, Loop, MAX_CHAIN, SourceFile, Syntax, SyntaxKind};

pub type Parsed<T> = Result<T, SyntaxError>;

/// From the loosest binding to the tightest, each operator with the function that it stands for.
const OPERATORS: [&[(&str, &str)]; 7] = [
    &[("??", "coalesce")],
    &[("||", "or")],
    &[("&&", "and")],
    &[("==", "equals"), ("!=", "notequals"), ("=~", "alike"), ("!~", "unalike")],
    &[("<=", "lessorequals"), (">=", "greaterorequals"), ("<", "less"), (">", "greater")],
    &[("+", "add"), ("-", "sub")],
    &[("*", "mul"), ("/", "div"), ("%", "mod")],
];

pub struct Parser<'s> {
    pub source: &'s SourceFile,
    tokens: Tokens,
    position: usize,
    depth: usize,
    /// The links of all chains that are open, which add to the depth of the tree.
    links: usize,
    /// Resources written inside the one that is being read.
    pub nested: Vec<(String, Declaration)>,
}

impl<'s> Parser<'s> {
    pub fn new(source: &'s SourceFile, is_arm: bool) -> Parsed<Self> {
        Ok(Self {
            source,
            tokens: tokenize(&source.text, is_arm)?,
            position: 0,
            depth: 0,
            links: 0,
            nested: Vec::new(),
        })
    }

    fn ahead(&self, count: usize) -> (&BicepToken, &'s str) {
        let (token, range) = &self.tokens[(self.position + count).min(self.tokens.len() - 1)];
        (token, if matches!(token, BicepToken::Text(..)) { "'" } else { &self.source.text[range.clone()] })
    }

    pub fn token(&self) -> &BicepToken {
        self.ahead(0).0
    }

    pub fn word(&self) -> &'s str {
        self.ahead(0).1
    }

    pub fn is_declaration(&self, keyword: &str) -> bool {
        self.word() == keyword && *self.ahead(1).0 == BicepToken::Name
    }

    pub fn offset(&self) -> usize {
        self.tokens[self.position].1.start
    }

    pub fn advance(&mut self) -> &'s str {
        let word = self.word();
        self.position = (self.position + 1).min(self.tokens.len() - 1);
        word
    }

    pub fn take(&mut self, word: &str) -> bool {
        self.word() == word && !self.advance().is_empty()
    }

    /// Takes `word` even if it starts a later line.
    fn take_continuation(&mut self, word: &str) -> bool {
        let before = self.position;
        self.skip_newlines();
        let is_taken = self.take(word);
        if !is_taken {
            self.position = before;
        }
        is_taken
    }

    pub fn fail<T>(&self, expected: &str) -> Parsed<T> {
        Err((self.offset(), format!("expected {expected}")))
    }

    pub fn expect(&mut self, word: &str) -> Parsed<()> {
        if self.take_continuation(word) { Ok(()) } else { self.fail(&format!("`{word}`")) }
    }

    pub fn name(&mut self) -> Parsed<&'s str> {
        if *self.token() == BicepToken::Name { Ok(self.advance()) } else { self.fail("a name") }
    }

    pub fn skip_newlines(&mut self) {
        while self.take("\n") {}
    }

    pub fn since(&self, start: usize, kind: SyntaxKind) -> Syntax {
        self.source.expr(kind, start..self.tokens[self.position.saturating_sub(1)].1.end.max(start))
    }

    pub fn deeper<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= MAX_DEPTH {
            return Err((self.offset(), format!("values nest more than {MAX_DEPTH} deep")));
        }
        let links = self.links;
        self.depth += 1;
        let result = read(self);
        (self.depth, self.links) = (self.depth - 1, links);
        result
    }

    fn link(&mut self) -> Parsed<()> {
        self.links += 1;
        if self.links > MAX_CHAIN { Err((self.offset(), "the expression is too long".to_owned())) } else { Ok(()) }
    }

    pub fn expression(&mut self) -> Parsed<Syntax> {
        self.deeper(|this| {
            this.skip_newlines();
            let start = this.offset();
            if let Some(parameters) = this.lambda_head() {
                let body = this.expression()?;
                return Ok(this.since(start, SyntaxKind::Lambda(parameters, body)));
            }
            let condition = this.binary(0)?;
            if !this.take_continuation("?") {
                return Ok(condition);
            }
            let then = this.expression()?;
            this.expect(":")?;
            let otherwise = this.expression()?;
            Ok(this.since(start, SyntaxKind::If(condition, then, otherwise)))
        })
    }

    fn lambda_head(&mut self) -> Option<Vec<String>> {
        let is_listed = self.word() == "(";
        let is_name_or_comma = |at: &usize| *self.ahead(*at).0 == BicepToken::Name || self.ahead(*at).1 == ",";
        let end = if is_listed { (1..).find(|at| !is_name_or_comma(at))? } else { 0 };
        let is_closed = if is_listed { self.ahead(end).1 == ")" } else { *self.token() == BicepToken::Name };
        if !is_closed || self.ahead(end + 1).1 != "=>" {
            return None;
        }
        let names = (0..=end)
            .map(|at| self.ahead(at))
            .filter(|(token, _)| **token == BicepToken::Name)
            .map(|(_, name)| name.to_owned())
            .collect();
        self.position += end + 2;
        Some(names)
    }

    fn binary(&mut self, loosest: usize) -> Parsed<Syntax> {
        let start = self.offset();
        let mut left = self.unary()?;
        loop {
            let mut candidates = OPERATORS
                .iter()
                .enumerate()
                .skip(loosest)
                .flat_map(|(level, row)| row.iter().map(move |it| (level, it)));
            let next = self.ahead(usize::from(self.word() == "\n")).1;
            // A minus at the start of a line is a negative item of a list.
            let is_item = self.word() == "\n" && next == "-";
            let Some((level, (mark, function))) = candidates.find(|(_, (mark, _))| *mark == next && !is_item) else {
                return Ok(left);
            };
            self.link()?;
            self.take_continuation(mark);
            self.skip_newlines();
            let right = self.binary(level + 1)?;
            left = self.since(start, SyntaxKind::Call((*function).to_owned(), vec![left, right]));
        }
    }

    fn unary(&mut self) -> Parsed<Syntax> {
        let start = self.offset();
        if !matches!(self.word(), "!" | "-") {
            return self.postfix();
        }
        let is_not = self.advance() == "!";
        let operand = self.deeper(Self::unary)?;
        let (function, arguments) =
            if is_not { ("not", vec![operand]) } else { ("sub", vec![Syntax::literal(0.0), operand]) };
        Ok(self.since(start, SyntaxKind::Call(function.to_owned(), arguments)))
    }

    fn postfix(&mut self) -> Parsed<Syntax> {
        let start = self.offset();
        let mut base = self.primary()?;
        // After `.?`, the rest of the chain is null if the member is missing.
        let mut is_safe = false;
        loop {
            let index = match self.word() {
                "!" => {
                    self.advance();
                    continue;
                }
                "::" => {
                    self.advance();
                    let child = self.name()?;
                    let path = if let SyntaxKind::Name(parent) = &base.kind {
                        format!("{parent}::{child}")
                    } else {
                        child.to_owned()
                    };
                    base = self.since(start, SyntaxKind::Name(path));
                    continue;
                }
                "." => {
                    self.advance();
                    is_safe |= self.take("?");
                    let member = self.name()?;
                    if self.word() == "(" {
                        base = self.method(start, base, member)?;
                        continue;
                    }
                    Syntax::literal(member)
                }
                "[" => {
                    self.advance();
                    is_safe |= self.take("?");
                    let is_from_end = self.take("^");
                    let index = self.expression()?;
                    self.expect("]")?;
                    if is_from_end {
                        index.call("sub", [base.call("length", [base.clone()]), index.clone()])
                    } else {
                        index
                    }
                }
                _ => return Ok(base),
            };
            self.link()?;
            base = self.since(
                start,
                if is_safe {
                    SyntaxKind::Call("tryget".to_owned(), vec![base, index])
                } else {
                    SyntaxKind::Index(base, index)
                },
            );
        }
    }

    fn method(&mut self, start: usize, base: Syntax, name: &str) -> Parsed<Syntax> {
        self.link()?;
        let mut arguments = self.arguments()?;
        if !matches!(&base.kind, SyntaxKind::Name(namespace) if namespace == "sys" || namespace == "az") {
            arguments.insert(0, base);
        }
        Ok(self.since(start, SyntaxKind::Call(name.to_lowercase(), arguments)))
    }

    pub fn arguments(&mut self) -> Parsed<Vec<Syntax>> {
        self.expect("(")?;
        self.separated(")", Self::expression)
    }

    /// Items up to `close`, with commas or line ends between them.
    pub fn separated<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.take_continuation(close) {
            self.skip_newlines();
            items.push(item(self)?);
            if !self.take_continuation(",") && self.word() != "\n" && self.word() != close {
                return self.fail(&format!("`{close}`"));
            }
        }
        Ok(items)
    }

    fn primary(&mut self) -> Parsed<Syntax> {
        let start = self.offset();
        let kind = match (self.token().clone(), self.word()) {
            (BicepToken::Text(..), _) => return self.string(),
            (BicepToken::Number, digits) => {
                self.advance();
                digits.parse::<f64>().map_or(SyntaxKind::Unsupported, |number| SyntaxKind::Literal(number.into()))
            }
            (BicepToken::Name, name) => {
                self.advance();
                match name {
                    _ if self.word() == "(" => SyntaxKind::Call(name.to_lowercase(), self.arguments()?),
                    "true" | "false" => SyntaxKind::Literal((name == "true").into()),
                    "null" => SyntaxKind::Literal(Default::default()),
                    _ => SyntaxKind::Name(name.to_owned()),
                }
            }
            (_, "(") => {
                self.advance();
                let inner = self.expression()?;
                self.expect(")")?;
                return Ok(inner);
            }
            (_, "{") => return self.object(),
            (_, "[") => match self.loop_head()? {
                Some(header) => {
                    let body = self.expression()?;
                    self.expect("]")?;
                    SyntaxKind::For(header, None, body)
                }
                None => SyntaxKind::List(self.separated("]", Self::item)?),
            },
            _ => return self.fail("a value"),
        };
        Ok(self.since(start, kind))
    }

    fn item(&mut self) -> Parsed<Syntax> {
        let is_spread = self.take("...");
        let value = self.expression()?;
        Ok(if is_spread { value.with(SyntaxKind::Spread(value.clone())) } else { value })
    }

    /// Takes `[`, and the head of a loop if one follows.
    pub fn loop_head(&mut self) -> Parsed<Option<Loop>> {
        self.expect("[")?;
        if !self.take_continuation("for") {
            return Ok(None);
        }
        let mut names = if self.take("(") { self.separated(")", Self::name)? } else { vec![self.name()?] }
            .into_iter()
            .map(String::from);
        let binding = Binding::Names { value: names.next().unwrap_or_default(), key: names.next() };
        self.expect("in")?;
        let over = self.expression()?;
        self.expect(":")?;
        Ok(Some(Loop { over, binding, condition: self.condition()? }))
    }

    pub fn condition(&mut self) -> Parsed<Option<Syntax>> {
        if !self.take_continuation("if") {
            return Ok(None);
        }
        self.expect("(")?;
        let condition = self.expression()?;
        self.expect(")")?;
        Ok(Some(condition))
    }

    pub fn object(&mut self) -> Parsed<Syntax> {
        self.skip_newlines();
        let start = self.offset();
        self.expect("{")?;
        let entries = self.separated("}", Self::property)?;
        Ok(self.since(start, SyntaxKind::Object(entries.into_iter().flatten().collect())))
    }

    fn property(&mut self) -> Parsed<Option<(Syntax, Syntax)>> {
        self.decorators()?;
        if self.is_declaration("resource") {
            let child = self.deeper(Self::resource)?;
            self.nested.push(child);
            return Ok(None);
        }
        if self.word() == "..." {
            let spread = self.item()?;
            return Ok(Some((spread.clone(), spread)));
        }
        let start = self.offset();
        let key = match self.token() {
            BicepToken::Text(..) => self.string()?,
            _ => self.name().map(|name| self.since(start, SyntaxKind::Literal(name.into())))?,
        };
        self.expect(":")?;
        Ok(Some((key, self.expression()?)))
    }

    pub fn string(&mut self) -> Parsed<Syntax> {
        let start = self.offset();
        let mut parts = Vec::new();
        loop {
            let BicepToken::Text(text, is_open) = self.token().clone() else { return self.fail("a string") };
            self.advance();
            parts.push(self.since(start, SyntaxKind::Literal(text.into())));
            if !is_open {
                return Ok(if parts.len() == 1 {
                    parts.remove(0)
                } else {
                    self.since(start, SyntaxKind::Template(parts))
                });
            }
            parts.push(self.expression()?);
            self.skip_newlines();
        }
    }
}
