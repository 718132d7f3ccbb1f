//! The outline of a Terraform file.

use std::ops::Range;

use hcl_edit::Span;
use hcl_edit::expr::{Expression, ObjectKey};
use hcl_edit::structure::{Block, Body, Structure};
use stowplan_core::document::MAX_DEPTH;
use stowplan_core::outline::{Item, ItemForm, Key, Layout, Notation, Outline, Text};

pub fn read(text: Text) -> Option<Outline> {
    let children = structures(&hcl_edit::parser::parse_body(&text.plain).ok()?, &text.plain)?;
    let root = Item { value: 0..text.plain.len(), form: ItemForm::Map(Layout::Body), children, ..Item::default() };
    Some(Outline { text, root, notation: &Notation::TERRAFORM })
}

fn structures(body: &Body, text: &str) -> Option<Vec<Item>> {
    let read = |structure: &Structure| match structure {
        Structure::Attribute(it) => Some(keyed(&it.key, it.key.span()?, expression(&it.value, 0)?)),
        Structure::Block(it) => block(it, text),
    };
    body.iter().map(read).collect()
}

fn keyed(name: &str, range: Range<usize>, item: Item) -> Item {
    Item { start: range.start, key: Some(Key { name: name.to_owned(), range }), ..item }
}

/// Its key is its type and its labels, with spaces between them.
fn block(block: &Block, text: &str) -> Option<Item> {
    let words: Vec<_> = [block.ident.as_str()].into_iter().chain(block.labels.iter().map(|it| it.as_str())).collect();
    let whole = block.span()?;
    let end_of_header = block.labels.last().map_or(block.ident.span(), Span::span)?.end;
    let value = end_of_header + text[end_of_header..].find('{')?..whole.end;
    let body =
        Item { value, form: ItemForm::Map(Layout::Body), children: structures(&block.body, text)?, ..Item::default() };
    Some(keyed(&words.join(" "), whole.start..end_of_header, body))
}

fn expression(expr: &Expression, depth: usize) -> Option<Item> {
    let each = |inner: &Expression| expression(inner, depth + 1);
    let (form, children) = match expr {
        _ if depth > MAX_DEPTH => (ItemForm::Computed, Vec::new()),
        Expression::Null(_) | Expression::Bool(_) | Expression::Number(_) | Expression::String(_) => {
            (ItemForm::Scalar, Vec::new())
        }
        Expression::Array(items) => (ItemForm::List(Layout::Bracketed), items.iter().map(each).collect::<Option<_>>()?),
        Expression::Object(object) => {
            let entry = |(key, value): (&ObjectKey, &hcl_edit::expr::ObjectValue)| {
                let name = match key {
                    ObjectKey::Ident(name) => name.as_str(),
                    ObjectKey::Expression(name) => name.as_str().unwrap_or_default(),
                };
                Some(keyed(name, key.span()?, each(value.expr())?))
            };
            (ItemForm::Map(Layout::Bracketed), object.iter().map(entry).collect::<Option<_>>()?)
        }
        Expression::FuncCall(call) => (ItemForm::Computed, call.args.iter().map(each).collect::<Option<_>>()?),
        Expression::Conditional(it) => (ItemForm::Computed, vec![each(&it.true_expr)?, each(&it.false_expr)?]),
        Expression::ForExpr(it) => (ItemForm::Computed, vec![each(&it.intro.collection_expr)?, each(&it.value_expr)?]),
        Expression::Parenthesis(it) => (ItemForm::Computed, vec![each(it.inner())?]),
        _ => (ItemForm::Computed, Vec::new()),
    };
    let value = expr.span()?;
    Some(Item { start: value.start, value, form, children, ..Item::default() })
}
