//! ARM templates: JSON with comments, whose strings may be expressions.

use std::rc::Rc;

use stowplan_core::ReadError;
use stowplan_core::document::{self, Node, Value};
use stowplan_core::outline::{Item, ItemForm, Notation, Outline, Text};

use super::bicep_expression::Parser;
use super::bicep_lexer::BicepToken;
use super::{
    Binding, Declaration, DeclarationKind, Language, Loop, Repeat, SourceFile, SourceParameter, Symbol, Syntax,
    SyntaxKind, Unit,
};
use crate::value::Val;

/// Reads JSON in which comments and tabs may stand.
pub fn read_json(file: &str, text: &str) -> Result<Node, ReadError> {
    // A string may span lines, which YAML allows only where they are indented.
    document::read(file, &as_yaml(text, "\n ", |_| 1))
}

pub fn outline(text: Text) -> Option<Outline> {
    let parsed = as_yaml(&text.plain, " ", char::len_utf8);
    let mut outline = Outline::of_json(text, &parsed, &Notation::JSON)?;
    if outline.root.child("resources").is_some() && outline.root.child("stowplan").is_none() {
        outline.notation = &Notation::ARM;
        mark_expressions(&mut outline.root, &outline.text.plain);
    }
    Some(outline)
}

fn mark_expressions(item: &mut Item, text: &str) {
    let written = &text[item.value.clone()];
    let fraction = written.strip_prefix("\"[json('").and_then(|rest| rest.strip_suffix("')]\""));
    let is_expression = written.starts_with("\"[") && !written.starts_with("\"[[") && written.ends_with("]\"");
    if is_expression && fraction.is_none_or(|number| number.parse::<f64>().is_err()) {
        item.form = ItemForm::Computed;
    }
    item.children.iter_mut().for_each(|child| mark_expressions(child, text));
}

/// Puts `line_end` for each one inside a string, and `width` spaces for each tab and each character of a comment.
fn as_yaml(text: &str, line_end: &str, width: fn(char) -> usize) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(at) = rest.find(['"', '/', '\t']) {
        plain += &rest[..at];
        rest = &rest[at..];
        let length = match rest.as_bytes() {
            [b'"', ..] => string_length(rest),
            [b'/', b'/', ..] => rest.find('\n').unwrap_or(rest.len()),
            [b'/', b'*', ..] => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
            _ => 1,
        };
        let (token, after) = rest.split_at(length);
        if token.starts_with('"') || token == "/" {
            plain += &token.replace('\n', line_end);
        } else {
            plain.extend(token.chars().map(|c| if c == '\n' { c.to_string() } else { " ".repeat(width(c)) }));
        }
        rest = after;
    }
    plain + rest
}

fn string_length(text: &str) -> usize {
    let mut is_escaped = true;
    let end = text.bytes().position(|byte| {
        let is_end = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_end
    });
    end.map_or(text.len(), |end| end + 1)
}

/// ARM's keys ignore case.
pub fn get<'n>(node: &'n Node, key: &str) -> Option<&'n Node> {
    node.entries().iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, node)| node)
}

fn text<'n>(node: &'n Node, key: &str) -> &'n str {
    get(node, key).and_then(Node::scalar).unwrap_or_default()
}

pub fn is_template(node: &Node) -> bool {
    get(node, "resources").is_some()
        && (text(node, "$schema").to_lowercase().contains("deploymenttemplate")
            || get(node, "contentVersion").is_some())
}

pub fn unit(template: &Node, folder: &str) -> Unit {
    let mut unit = Unit::new(Language::Arm, folder);
    let schema = text(template, "$schema").to_lowercase();
    unit.is_above_groups = ["/subscription", "/managementgroup", "/tenant"].iter().any(|start| schema.contains(start));
    let section = |name| get(template, name).map_or(&[][..], Node::entries);
    for (name, node) in section("parameters") {
        let type_name = text(node, "type").to_lowercase();
        let is_nullable = text(node, "nullable") == "true";
        let parameter = SourceParameter {
            name: name.to_string(),
            default: get(node, "defaultValue")
                .map(expr)
                .or_else(|| is_nullable.then(|| Syntax::literal(Val::default()))),
            constraint: None,
            description: get(node, "metadata").and_then(|it| get(it, "description")?.scalar()).map(Rc::from),
            is_secret: type_name.starts_with("secure"),
            takes_null: false,
            limits: super::Limits::of_template(&|name| get(node, name).map(expr)),
            type_name,
            origin: node.origin.clone(),
        };
        unit.symbols.insert(format!("parameters.{}", name.to_lowercase()), Symbol::Parameter(parameter));
    }
    for (name, value) in get(template, "variables").map(expr).iter().flat_map(Syntax::entries) {
        let name = name.as_text().unwrap_or_default().to_lowercase();
        unit.symbols.insert(format!("variables.{name}"), Symbol::Variable(value.clone()));
    }
    for (name, node) in section("outputs") {
        if get(node, "type").and_then(Node::scalar).is_some_and(|kind| kind.to_lowercase().starts_with("secure")) {
            unit.secret_outputs.push(name.to_string());
        }
    }
    unit.outputs.extend(
        section("outputs").iter().filter_map(|(name, node)| Some((name.to_string(), expr(get(node, "value")?)))),
    );
    declare_all(&mut unit, template, None);
    unit
}

fn declare_all(unit: &mut Unit, owner: &Node, parent: Option<(&str, &str)>) {
    let Some(resources) = get(owner, "resources") else { return };
    let listed = resources.items().iter().map(|node| (None, node));
    for (symbol, node) in listed.chain(resources.entries().iter().map(|(symbol, node)| (Some(&**symbol), node))) {
        let kind = match (text(node, "type"), parent) {
            (kind, Some((_, outer))) if !kind.contains('.') => format!("{outer}/{kind}"),
            (kind, _) => kind.to_owned(),
        };
        let name = symbol.map_or(format!("${}", unit.declarations.len()), String::from);
        let properties = get(node, "properties");
        let nested = properties
            .and_then(|it| get(it, "template"))
            .filter(|_| kind.eq_ignore_ascii_case("Microsoft.Resources/deployments"));
        let is_inner = properties
            .and_then(|it| get(it, "expressionEvaluationOptions"))
            .is_some_and(|it| text(it, "scope").eq_ignore_ascii_case("inner"));
        if let Some(outer) = nested.filter(|_| !is_inner) {
            // Its expressions are those of the template around it.
            declare_all(unit, outer, None);
            continue;
        }
        let is_meta =
            |key: &str| ["copy", "condition", "dependsOn", "resources"].iter().any(|it| it.eq_ignore_ascii_case(key));
        let mut own =
            Node::map(node.entries().iter().filter(|(key, _)| !is_meta(key)).cloned()).with_origin(node.origin.clone());
        let what = match nested {
            Some(template) => {
                *own.entry("params") = properties.and_then(|it| get(it, "parameters")).cloned().unwrap_or_default();
                *own.entry("properties") = Node::default();
                DeclarationKind::Nested(Rc::new(self::unit(template, &unit.folder)))
            }
            None => DeclarationKind::Resource(format!("{kind}@{}", text(node, "apiVersion"))),
        };
        let declaration = Declaration {
            is_existing: text(node, "existing") == "true",
            condition: get(node, "condition").map(expr),
            repeat: get(node, "copy").map(|copy| Repeat::Each(copy_loop(copy, "copyindex"))),
            waits_for: get(node, "dependsOn").map(expr),
            parent: parent.map(|(name, _)| name.to_owned()),
            ..Declaration::new(symbol.unwrap_or_default(), what, expr(&own))
        };
        unit.declare(name.clone(), declaration);
        declare_all(unit, node, Some((&name, &kind)));
    }
}

fn copy_loop(copy: &Node, unnamed: &str) -> Loop {
    let count = get(copy, "count").map_or(Syntax::literal(0.0), expr);
    let binding = Binding::Names {
        key: Some(format!("copyindex.{}", text(copy, "name").to_lowercase())),
        value: unnamed.to_owned(),
    };
    Loop { over: count.call("range", [Syntax::literal(0.0), count.clone()]), binding, condition: None }
}

fn expr(node: &Node) -> Syntax {
    let at = |kind| Syntax::new(kind, node.origin.clone());
    match &node.value {
        Value::Text(text) => string(text).at(&node.origin),
        Value::List(items) => at(SyntaxKind::List(items.iter().map(expr).collect())),
        Value::Map(entries) => {
            at(SyntaxKind::Object(entries.iter().flat_map(|(key, value)| properties(key, value)).collect()))
        }
        _ => Syntax::literal(node),
    }
}

/// The entry itself, or the lists that a `copy` builds.
fn properties(key: &str, value: &Node) -> Vec<(Syntax, Syntax)> {
    let key_at = |key: &str, node: &Node| string(key).at(&node.origin);
    if key != "copy" || !value.is_list() {
        return vec![(key_at(key, value), expr(value))];
    }
    let list = |copy: &Node| {
        let header = copy_loop(copy, "$index");
        Some((
            key_at(text(copy, "name"), copy),
            header.over.with(SyntaxKind::For(header.clone(), None, expr(get(copy, "input")?))),
        ))
    };
    value.items().iter().filter_map(list).collect()
}

fn string(text: &str) -> Syntax {
    let Some(inside) = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) else {
        return Syntax::literal(text);
    };
    if inside.starts_with('[') {
        return Syntax::literal(&text[1..]);
    }
    let source = SourceFile::new("", inside);
    let parsed = Parser::new(&source, true)
        .and_then(|mut parser| Ok(Some(parser.expression()?).filter(|_| *parser.token() == BicepToken::End)));
    parsed.ok().flatten().unwrap_or_else(|| source.expr(SyntaxKind::Unsupported, 0..source.text.len()))
}
