//! HCL blocks, laid out as `terraform fmt` leaves them. Quoting comes from hcl-rs.

use crate::document::Path;
use crate::plan::{Expr, Identity, Term};
use crate::render::writer::{File, Token, Writer};
use crate::words::one_line;

/// A list of plain values stays on one line up to this width.
const INLINE_WIDTH: usize = 80;

#[derive(Clone, Default)]
pub struct Block {
    pub kind: String,
    pub labels: Vec<String>,
    pub comment: Option<String>,
    /// Meta-arguments, which stand apart at the top.
    pub leading: Vec<(String, Term)>,
    pub arguments: Vec<(String, Term)>,
    pub blocks: Vec<Block>,
    /// Meta-arguments that stand apart at the end.
    pub trailing: Vec<(String, Term)>,
    /// A nested block with a condition is written as a dynamic one.
    pub when: Option<Term>,
    pub field: Option<Path>,
}

impl Block {
    pub fn new(kind: &str, labels: &[&str]) -> Self {
        Self {
            kind: kind.to_owned(),
            labels: labels.iter().map(|label| (*label).to_owned()).collect(),
            ..Self::default()
        }
    }

    pub fn set(&mut self, name: &str, value: impl Into<Option<Term>>) {
        self.arguments.extend(value.into().map(|value| (name.to_owned(), value)));
    }

    /// Like [`Self::set`], where a dot in `path` leads into a block.
    pub fn set_at(&mut self, path: &str, value: impl Into<Option<Term>>) {
        match (path.split_once('.'), value.into()) {
            (_, None) => {}
            (Some((kind, rest)), Some(value)) => self.nested(kind).set_at(rest, value),
            (None, Some(value)) => self.set(path, value),
        }
    }

    /// The block of this kind inside it, which is added if it is missing.
    pub fn nested(&mut self, kind: &str) -> &mut Block {
        let position = self.blocks.iter().position(|block| block.kind == kind).unwrap_or(self.blocks.len());
        if position == self.blocks.len() {
            self.blocks.push(Block::new(kind, &[]));
        }
        &mut self.blocks[position]
    }

    pub fn with(mut self, name: &str, value: impl Into<Option<Term>>) -> Self {
        self.set(name, value);
        self
    }

    pub fn with_block(mut self, block: Block) -> Self {
        self.blocks.push(block);
        self
    }

    /// Both providers take a resource's identities in this block.
    pub fn of_identity(identity: &Identity) -> Option<Self> {
        let ids = Some(identity.user_assigned.clone()).filter(|ids| !ids.is_empty()).map(Term::list);
        Some(Self::new("identity", &[]).with("type", Term::text(identity.type_name(", ")?)).with("identity_ids", ids))
    }

    /// The one `lifecycle` block, whose comment gains `reason`.
    pub fn lifecycle(&mut self, reason: &str) -> &mut Block {
        let lifecycle = self.nested("lifecycle");
        lifecycle.comment = Some(match &lifecycle.comment {
            Some(earlier) => format!("{earlier} {reason}"),
            None => reason.to_owned(),
        });
        lifecycle
    }

    pub fn ignore_changes(&mut self, arguments: &[&str], reason: &str) {
        let lifecycle = self.lifecycle(reason);
        let mut ignored = lifecycle.remove("ignore_changes").unwrap_or_default();
        for argument in arguments.iter().map(|argument| Term::name(*argument)) {
            if !ignored.items().contains(&argument) {
                ignored.push(argument);
            }
        }
        // The keyword stands alone, and covers the others.
        if ignored.items().contains(&Term::name("all")) {
            ignored = Term::name("all");
        }
        lifecycle.set("ignore_changes", ignored);
    }

    pub fn has(&self, name: &str) -> bool {
        self.arguments.iter().any(|(key, _)| key == name)
    }

    pub fn remove(&mut self, name: &str) -> Option<Term> {
        let position = self.arguments.iter().position(|(key, _)| key == name)?;
        Some(self.arguments.remove(position).1)
    }

    pub fn for_each_term(&mut self, visit: &mut dyn FnMut(&mut Term)) {
        let arguments = self.leading.iter_mut().chain(&mut self.arguments).chain(&mut self.trailing);
        arguments.map(|(_, term)| term).chain(&mut self.when).for_each(&mut *visit);
        self.blocks.iter_mut().for_each(|block| block.for_each_term(visit));
    }
}

pub fn file<'b>(path: &str, blocks: impl IntoIterator<Item = &'b Block>) -> File {
    let mut out = Writer::default();
    for block in blocks {
        out.gap();
        write_block(&mut out, block);
    }
    out.finish(path)
}

/// A file of arguments alone, such as a `.tfvars`.
pub fn values_file(path: &str, comment: &str, values: &[(String, Term)]) -> File {
    let mut out = Writer::default();
    out.line(Token::Comment, &format!("# {comment}"));
    write_arguments(&mut out, values);
    out.finish(path)
}

fn write_block(out: &mut Writer, block: &Block) {
    out.for_field(block.field.as_ref(), |out| {
        if let Some(comment) = &block.comment {
            out.line(Token::Comment, format!("# {}", one_line(comment)).trim_end());
        }
        if let Some(when) = &block.when {
            let mut dynamic = Block::new("dynamic", &[&block.kind]);
            dynamic.set("for_each", Term::choose(when.clone(), Term::list([Term::number(1)]), Term::list([])));
            let content = Block { kind: "content".to_owned(), when: None, comment: None, ..block.clone() };
            return write_block(out, &dynamic.with_block(content));
        }
        out.put(Token::Keyword, &block.kind);
        for label in &block.labels {
            out.plain(" ");
            out.put(Token::Text, &quote(label));
        }
        if block.leading.is_empty() && block.arguments.is_empty() && block.blocks.is_empty() {
            return out.line(Token::Plain, " {}");
        }
        out.nest(" {", "}", |out| {
            write_arguments(out, &block.leading);
            write_arguments(out, &block.arguments);
            for nested in &block.blocks {
                out.gap();
                write_block(out, nested);
            }
            write_arguments(out, &block.trailing);
        });
        out.end_line();
    });
}

/// Arguments that span lines come last, each with room around it.
fn write_arguments(out: &mut Writer, arguments: &[(String, Term)]) {
    if arguments.is_empty() {
        return;
    }
    let pairs = arguments.iter().map(|(name, value)| (name.clone(), value));
    let (tall, flat): (Vec<_>, Vec<_>) = pairs.partition(|(_, value)| is_tall(value));
    for group in std::iter::once(&flat[..]).filter(|flat| !flat.is_empty()).chain(tall.chunks(1)) {
        out.gap();
        write_pairs(out, group);
    }
}

/// The formatter aligns `=` over each run of values that fit on one line.
fn write_pairs(out: &mut Writer, pairs: &[(String, &Term)]) {
    for run in pairs.chunk_by(|(_, a), (_, b)| !is_tall(a) && !is_tall(b)) {
        let width = run.iter().map(|(key, _)| key.chars().count()).max().unwrap_or_default();
        for (key, value) in run {
            out.for_field(value.field.as_ref(), |out| {
                out.put(Token::Key, key);
                out.plain(&" ".repeat(width - key.chars().count()));
                out.plain(" = ");
                write_term(out, value);
                out.end_line();
            });
        }
    }
}

fn is_tall(term: &Term) -> bool {
    match &term.expr {
        Expr::Object(entries) => !entries.is_empty(),
        Expr::List(items) => {
            let width = || items.iter().map(|item| source(item.guarded().1).len() + 2).sum::<usize>();
            items.iter().any(|item| is_tall(item.guarded().1))
                || runs(items).count() > 1
                || items.len() > 1 && width() > INLINE_WIDTH
        }
        Expr::Call(_, arguments) => arguments.iter().any(is_tall),
        _ => false,
    }
}

/// Stretches of list items that share one condition, or none.
fn runs(items: &[Term]) -> impl Iterator<Item = &[Term]> {
    items.chunk_by(|a, b| a.guarded().0 == b.guarded().0)
}

pub fn source(term: &Term) -> String {
    Writer::capture(|out| write_term(out, term))
}

pub fn quote(text: &str) -> String {
    if text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" -_./:".contains(&byte)) {
        return ["\"", text, "\""].concat();
    }
    // hcl-rs overlooks a `${` that follows a `$` or `%`, unless it is the first. So it is given one at a time.
    let quote = |piece: &str| hcl::format::to_string(&piece.to_owned()).expect("any text can be written to a string");
    let quoted = text.split_inclusive('{').map(quote);
    format!("\"{}\"", quoted.map(|piece| piece[1..piece.len() - 1].to_owned()).collect::<String>())
}

fn write_term(out: &mut Writer, term: &Term) {
    match &term.expr {
        Expr::Bool(value) => out.put(Token::Constant, &value.to_string()),
        Expr::Number(number) => out.put(Token::Constant, number),
        Expr::Text(text) => out.put(Token::Text, &quote(text)),
        Expr::Template(parts) => write_template(out, parts),
        Expr::Name(name) => out.put(Token::Reference, name),
        Expr::List(items) => write_list(out, items),
        Expr::Object(entries) if entries.is_empty() => out.plain("{}"),
        Expr::Object(entries) => {
            let pairs: Vec<_> = entries.iter().map(|(key, value)| (object_key(key), value)).collect();
            out.nest("{", "}", |out| write_pairs(out, &pairs));
        }
        Expr::If(parts) => {
            let [condition, then, otherwise] = &**parts;
            write_term(out, condition);
            for (mark, branch) in [(" ? ", then), (" : ", otherwise)] {
                out.plain(mark);
                write_operand(out, branch, matches!(branch.expr, Expr::If(_)));
            }
        }
        Expr::Binary(operator, operands) => {
            let is_compound = |term: &Term| matches!(term.expr, Expr::If(_) | Expr::Binary(..));
            write_operand(out, &operands[0], is_compound(&operands[0]));
            out.plain(&format!(" {} ", operator.symbol()));
            write_operand(out, &operands[1], is_compound(&operands[1]));
        }
        Expr::Call(function, arguments) => {
            out.put(Token::Keyword, function);
            write_inline(out, "(", arguments.iter(), ")");
        }
        Expr::Access(base, suffix) => {
            write_term(out, base);
            out.plain(suffix);
        }
        _ => out.put(Token::Constant, "null"),
    }
}

fn write_operand(out: &mut Writer, term: &Term, needs_parentheses: bool) {
    if needs_parentheses { write_inline(out, "(", std::iter::once(term), ")") } else { write_term(out, term) }
}

fn write_inline<'t>(out: &mut Writer, open: &str, terms: impl Iterator<Item = &'t Term>, close: &str) {
    out.plain(open);
    for (position, term) in terms.enumerate() {
        out.plain(if position == 0 { "" } else { ", " });
        write_term(out, term);
    }
    out.plain(close);
}

fn write_list(out: &mut Writer, items: &[Term]) {
    let one_to_a_line = |out: &mut Writer, open, close, terms: &[Term]| {
        out.nest(open, close, |out| {
            for term in terms {
                out.for_field(term.field.as_ref(), |out| {
                    write_term(out, term);
                    out.line(Token::Plain, ",");
                });
            }
        });
    };
    if runs(items).count() > 1 {
        out.put(Token::Keyword, "concat");
        return one_to_a_line(out, "(", ")", &runs(items).map(Term::list).collect::<Vec<_>>());
    }
    if let Some(condition) = items.first().and_then(|item| item.guarded().0) {
        // A conditional would demand that all items have one type.
        out.plain("[for item in ");
        write_list(out, &items.iter().map(|item| item.guarded().1.clone()).collect::<Vec<_>>());
        out.plain(" : item if ");
        write_term(out, condition);
        return out.plain("]");
    }
    if is_tall(&Term::list(items)) {
        one_to_a_line(out, "[", "]", items);
    } else {
        write_inline(out, "[", items.iter(), "]");
    }
}

fn write_template(out: &mut Writer, parts: &[Term]) {
    let interpolate = |out: &mut Writer, term: &Term| write_inline(out, "${", std::iter::once(term), "}");
    out.put(Token::Text, "\"");
    for (position, part) in parts.iter().enumerate() {
        let Some(text) = part.as_text() else {
            interpolate(out, part);
            continue;
        };
        // A dollar sign just before an interpolation would escape it.
        let body = if position + 1 < parts.len() { text.trim_end_matches('$') } else { text };
        let quoted = quote(body);
        out.put(Token::Text, &quoted[1..quoted.len() - 1]);
        if body.len() < text.len() {
            interpolate(out, &Term::text(&text[body.len()..]));
        }
    }
    out.put(Token::Text, "\"");
}

fn object_key(key: &Term) -> String {
    let is_bare = |text: &&str| {
        text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
            && !matches!(*text, "for" | "null" | "true" | "false")
    };
    key.as_text().filter(is_bare).map_or_else(|| source(key), String::from)
}
