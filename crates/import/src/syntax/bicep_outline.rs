//! The outline of a Bicep file, made from its syntax tree.

use stowplan_core::document::Origin;
use stowplan_core::outline::{Item, ItemForm, Key, Layout, Notation, Outline, Text};

use super::{DeclarationKind, Symbol, Syntax, SyntaxKind, bicep};

pub fn read(text: Text) -> Option<Outline> {
    let (unit, _) = bicep::parse(&text.file, &text.plain).ok()?;
    let mut items = Vec::new();
    for (name, symbol) in &unit.symbols {
        items.extend(match symbol {
            Symbol::Declaration(it) if matches!(it.what, DeclarationKind::Module(_)) => {
                statement("module", name, &it.body.origin, Some(&it.body), &text)
            }
            Symbol::Declaration(it) => statement("resource", name, &it.body.origin, Some(&it.body), &text),
            Symbol::Parameter(it) => statement("param", name, &it.origin, it.default.as_ref(), &text),
            Symbol::Variable(value) => statement("var", name, &value.origin, Some(value), &text),
            Symbol::Import(_) => None,
        });
    }
    items.extend(unit.outputs.iter().filter_map(|(name, it)| statement("output", name, &it.origin, Some(it), &text)));
    items.sort_by_key(|item| item.start);
    let mut root = Item { value: 0..text.plain.len(), form: ItemForm::Computed, ..Item::default() };
    items.into_iter().for_each(|item| nest(&mut root, item));
    Some(Outline { text, root, notation: &Notation::BICEP })
}

fn statement(keyword: &str, name: &str, origin: &Option<Origin>, value: Option<&Syntax>, text: &Text) -> Option<Item> {
    let start = origin.as_ref().and_then(|origin| text.offset(origin.line, origin.column))?;
    let item = match value.filter(|value| !value.range.is_empty()) {
        Some(value) => expression(value),
        None => Item { value: start..text.end_of_line(start), form: ItemForm::Computed, ..Item::default() },
    };
    let header = text.plain.get(start..item.value.start)?.split(['=', '\'', '\n']).next()?.trim_end();
    Some(Item {
        start,
        key: Some(Key { name: format!("{keyword} {name}"), range: start..start + header.len() }),
        ..item
    })
}

/// A resource may be declared inside another.
fn nest(parent: &mut Item, item: Item) {
    let position = parent.children.partition_point(|child| child.start <= item.start);
    match parent.children[..position].last_mut().filter(|child| item.start < child.value.end) {
        Some(holder) => nest(holder, item),
        None => parent.children.insert(position, item),
    }
}

fn expression(expr: &Syntax) -> Item {
    let is_number = |text: &str| text.parse::<f64>().is_ok();
    // Bicep has no fractions but those of `json`.
    let fraction = expr.source().strip_prefix("json('").and_then(|rest| rest.strip_suffix("')"));
    let (form, children) = match &expr.kind {
        SyntaxKind::Literal(_) => (ItemForm::Scalar, Vec::new()),
        _ if is_number(fraction.unwrap_or(expr.source())) => (ItemForm::Scalar, Vec::new()),
        SyntaxKind::List(items) => (ItemForm::List(Layout::Bracketed), items.iter().map(expression).collect()),
        SyntaxKind::Object(entries) => (ItemForm::Map(Layout::Bracketed), entries.iter().map(entry).collect()),
        _ => {
            let inner = expr.children().into_iter().map(expression);
            let holds_values = |item: &Item| item.form != ItemForm::Scalar && !item.children.is_empty();
            (ItemForm::Computed, inner.filter(holds_values).collect())
        }
    };
    Item { start: expr.range.start, value: expr.range.clone(), form, children, ..Item::default() }
}

fn entry((key, value): &(Syntax, Syntax)) -> Item {
    let Some(name) = key.as_text() else { return Item { start: key.range.start, ..expression(value) } };
    Item {
        start: key.range.start,
        key: Some(Key { name: name.to_string(), range: key.range.clone() }),
        ..expression(value)
    }
}
