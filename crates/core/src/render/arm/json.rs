//! JSON, and the expressions that ARM reads inside its strings.

use crate::document::quote_json;
use crate::plan::{Expr, Operator, Term};
use crate::render::writer::{File, Token, Writer};

/// Writes a term that holds nothing but data.
pub fn file(path: &str, data: &Term) -> File {
    let mut out = Writer::default();
    write(&mut out, data);
    out.finish(path)
}

fn write(out: &mut Writer, term: &Term) {
    let members = |out: &mut Writer, members: Vec<(Option<&str>, &Term)>| {
        for (position, (key, value)) in members.iter().enumerate() {
            out.for_field(value.field.as_ref(), |out| {
                if let Some(key) = key {
                    out.put(Token::Key, &quote_json(key));
                    out.plain(": ");
                }
                write(out, value);
                out.line(Token::Plain, if position + 1 < members.len() { "," } else { "" });
            });
        }
    };
    match &term.expr {
        Expr::Bool(value) => out.put(Token::Constant, &value.to_string()),
        Expr::Number(number) => out.put(Token::Constant, number),
        Expr::Text(text) => out.put(Token::Text, &quote_json(text)),
        Expr::Name(expression) => out.put(Token::Reference, &quote_json(expression)),
        Expr::List(items) if items.is_empty() => out.plain("[]"),
        Expr::List(items) => out.nest("[", "]", |out| members(out, items.iter().map(|item| (None, item)).collect())),
        Expr::Object(entries) if entries.is_empty() => out.plain("{}"),
        Expr::Object(entries) => {
            out.nest("{", "}", |out| members(out, entries.iter().map(|(key, value)| (key.as_text(), value)).collect()));
        }
        _ => out.put(Token::Constant, "null"),
    }
}

/// Turns a term into the data that makes ARM compute it.
pub fn to_data(term: &Term) -> Term {
    let expr = match &term.expr {
        Expr::List(items) => Expr::List(items.iter().map(to_data).collect()),
        Expr::Object(entries) => {
            Expr::Object(entries.iter().map(|(key, value)| (Term::text(string(key)), to_data(value))).collect())
        }
        Expr::Text(_) => Expr::Text(string(term)),
        Expr::Null | Expr::Bool(_) | Expr::Number(_) => term.expr.clone(),
        _ => Expr::Name(string(term)),
    };
    Term { expr, field: term.field.clone() }
}

pub fn string(term: &Term) -> String {
    match term.as_text() {
        // ARM takes text in brackets for an expression, unless the first is doubled.
        Some(text) if text.starts_with('[') && text.ends_with(']') => format!("[{text}"),
        Some(text) if text.starts_with("[[") => format!("[string({})]", expression(term)),
        Some(text) => text.to_owned(),
        None => format!("[{}]", expression(term)),
    }
}

fn call<'t>(function: &str, arguments: impl IntoIterator<Item = &'t Term>) -> String {
    format!("{function}({})", arguments.into_iter().map(expression).collect::<Vec<_>>().join(", "))
}

fn expression(term: &Term) -> String {
    match &term.expr {
        Expr::Bool(value) => format!("{value}()"),
        Expr::Number(number) => number.clone(),
        Expr::Text(text) => format!("'{}'", text.replace('\'', "''")),
        Expr::Template(parts) => {
            let (mut format, mut arguments) = (String::new(), Vec::new());
            for part in parts {
                format += &part
                    .as_text()
                    .map_or(format!("{{{}}}", arguments.len()), |it| it.replace('{', "{{").replace('}', "}}"));
                if part.as_text().is_none() {
                    arguments.push(part);
                }
            }
            call("format", std::iter::once(&Term::text(format)).chain(arguments))
        }
        Expr::List(items) => call("createArray", items),
        Expr::Object(entries) => call("createObject", entries.iter().flat_map(|(key, value)| [key, value])),
        Expr::If(parts) => call("if", &**parts),
        Expr::Binary(Operator::Equal, operands) => call("equals", &**operands),
        Expr::Binary(Operator::NotEqual, operands) => format!("not({})", call("equals", &**operands)),
        Expr::Binary(Operator::Minus, operands) => call("sub", &**operands),
        Expr::Binary(Operator::Times, operands) => call("mul", &**operands),
        Expr::Binary(Operator::And, operands) => call("and", &**operands),
        Expr::Call(function, arguments) => call(function, arguments),
        Expr::Access(base, suffix) => expression(base) + suffix,
        _ => "null()".to_owned(),
    }
}
