//! Bicep expressions, laid out as `bicep format` leaves them.

use crate::plan::{Expr, Term};
use crate::render::writer::{Token, Writer};

const WIDTH: usize = 120;
/// The rule of Bicep's linter that objects to the host of one cloud.
const HOST_RULE: &str = "no-hardcoded-env-urls";

pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '\\' | '\'' => escaped.extend(['\\', c]),
            '\n' => escaped += "\\n",
            '\r' => escaped += "\\r",
            '\t' => escaped += "\\t",
            c if c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}') => {
                escaped += &format!("\\u{{{:X}}}", u32::from(c));
            }
            c => escaped.push(c),
        }
    }
    escaped.replace("${", "\\${")
}

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_')
        && !matches!(text, "null" | "true" | "false")
}

/// Bicep's linter takes nearly every key that ends so for a resource id, and objects to one that is text.
fn is_spelt_out_id(key: &Term, value: &Term) -> bool {
    let is_id = |key: &str| key.to_ascii_lowercase().ends_with("id") && !matches!(key, "appId" | "principalId");
    key.as_text().is_some_and(is_id) && matches!(value.expr, Expr::Text(_) | Expr::Template(_))
}

fn is_tall(term: &Term) -> bool {
    term.any(&|expr| {
        matches!(expr, Expr::Object(it) if !it.is_empty()) || matches!(expr, Expr::List(it) if !it.is_empty())
    })
}

fn fits(out: &Writer, term: &Term, trailing: usize) -> bool {
    !is_tall(term)
        && out.column() + Writer::capture(|out| write_flat(out, term)).encode_utf16().count() + trailing <= WIDTH
}

pub fn write_term(out: &mut Writer, term: &Term) {
    write_before(out, term, 0);
}

/// Writes a term after which `trailing` more characters will stand on the line.
fn write_before(out: &mut Writer, term: &Term, trailing: usize) {
    match &term.expr {
        Expr::Object(entries) if !entries.is_empty() => out.nest("{", "}", |out| {
            for (key, value) in entries {
                out.for_field(value.field.as_ref(), |out| {
                    if is_spelt_out_id(key, value) {
                        // Only the line just above counts, so one directive must name both rules.
                        let names_host = value.parts().iter().filter_map(Term::as_text).any(super::names_cloud_host);
                        let also = if names_host { format!(" {HOST_RULE}") } else { String::new() };
                        out.line(Token::Comment, &format!("#disable-next-line use-resource-id-functions{also}"));
                    }
                    match key.as_text().filter(|key| is_identifier(key)) {
                        Some(key) => out.put(Token::Key, key),
                        None => write_string(out, key.parts()),
                    }
                    write_value(out, ":", value);
                });
            }
        }),
        Expr::List(items) if !items.is_empty() => out.nest("[", "]", |out| {
            for item in items {
                out.for_field(item.field.as_ref(), |out| {
                    write_term(out, item);
                    out.end_line();
                });
            }
        }),
        Expr::If(parts) if !fits(out, term, trailing) => write_broken_choice(out, parts),
        Expr::Call(function, arguments) if !arguments.is_empty() && !fits(out, term, trailing) => {
            out.put(Token::Keyword, function);
            write_broken_arguments(out, arguments);
        }
        Expr::Access(base, suffix) => {
            write_before(out, base, trailing + suffix.len());
            out.plain(suffix);
        }
        _ => write_flat(out, term),
    }
}

/// Writes `separator`, the value and the end of the line.
pub fn write_value(out: &mut Writer, separator: &str, value: &Term) {
    out.plain(separator);
    out.plain(" ");
    write_term(out, value);
    out.end_line();
}

fn write_broken_choice(out: &mut Writer, [condition, then, otherwise]: &[Term; 3]) {
    write_flat(out, condition);
    out.indent += 1;
    for (mark, branch) in [("? ", then), (": ", otherwise)] {
        out.end_line();
        out.plain(mark);
        out.indent += 1;
        write_term(out, branch);
        out.indent -= 1;
    }
    out.indent -= 1;
}

fn write_broken_arguments(out: &mut Writer, arguments: &[Term]) {
    let Some((last, rest)) = arguments.split_last() else { return };
    // The formatter keeps a final object or list against the parentheses, if all before it is simple.
    let is_simple = |term: &Term| term.is_scalar_literal() || matches!(term.expr, Expr::Name(_));
    if rest.iter().all(is_simple) && (matches!(last.expr, Expr::Object(_) | Expr::List(_)) || rest.is_empty()) {
        out.plain("(");
        for argument in rest {
            write_flat(out, argument);
            out.plain(", ");
        }
        write_before(out, last, 1);
        return out.plain(")");
    }
    out.nest("(", ")", |out| {
        for (position, argument) in arguments.iter().enumerate() {
            let comma = if position < rest.len() { "," } else { "" };
            write_before(out, argument, comma.len());
            out.line(Token::Plain, comma);
        }
    });
}

pub fn write_flat(out: &mut Writer, term: &Term) {
    let operand = |out: &mut Writer, term: &Term, needs_parentheses: bool| {
        out.plain(if needs_parentheses { "(" } else { "" });
        write_flat(out, term);
        out.plain(if needs_parentheses { ")" } else { "" });
    };
    match &term.expr {
        Expr::Bool(value) => out.put(Token::Constant, &value.to_string()),
        Expr::Number(number) => out.put(Token::Constant, number),
        Expr::Text(_) | Expr::Template(_) => write_string(out, term.parts()),
        Expr::Name(name) => out.put(Token::Reference, name),
        Expr::Object(_) => out.plain("{}"),
        Expr::List(_) => out.plain("[]"),
        Expr::If(parts) => {
            for (mark, part) in ["", " ? ", " : "].into_iter().zip(&**parts) {
                out.plain(mark);
                write_flat(out, part);
            }
        }
        Expr::Binary(operator, operands) => {
            let is_compound = |term: &Term| matches!(term.expr, Expr::If(_) | Expr::Binary(..));
            operand(out, &operands[0], is_compound(&operands[0]));
            out.plain(&format!(" {} ", operator.symbol()));
            operand(out, &operands[1], is_compound(&operands[1]));
        }
        Expr::Call(function, arguments) => {
            out.put(Token::Keyword, function);
            out.plain("(");
            for (position, argument) in arguments.iter().enumerate() {
                out.plain(if position == 0 { "" } else { ", " });
                write_flat(out, argument);
            }
            out.plain(")");
        }
        Expr::Access(base, suffix) => {
            write_flat(out, base);
            out.plain(suffix);
        }
        _ => out.put(Token::Constant, "null"),
    }
}

fn write_string(out: &mut Writer, parts: &[Term]) {
    out.put(Token::Text, "'");
    for part in parts {
        if let Some(text) = part.as_text() {
            if super::names_cloud_host(text) && !out.last_line().ends_with(HOST_RULE) {
                out.line_above(Token::Comment, &format!("#disable-next-line {HOST_RULE}"));
            }
            out.put(Token::Text, &escape(text));
        } else {
            out.plain("${");
            write_flat(out, part);
            out.plain("}");
        }
    }
    out.put(Token::Text, "'");
}
