//! Writes a tree as YAML that readers of versions 1.1 and 1.2 understand alike.

use std::fmt::Write;

use super::{Node, Value};

const WIDTH: usize = 120;

pub fn write(document: &Node) -> String {
    let mut out = String::new();
    write_comments(&mut out, document.trivia.iter().flat_map(|trivia| &trivia.above), 0);
    if document.entries().is_empty() && document.items().is_empty() {
        out = out + &flow(document, false) + "\n";
    } else {
        write_children(&mut out, document, 0, false);
    }
    write_comments(&mut out, document.trivia.iter().flat_map(|trivia| &trivia.below), 0);
    out
}

fn write_comments<'a>(out: &mut String, lines: impl Iterator<Item = &'a String>, indent: usize) {
    for line in lines {
        if !line.is_empty() {
            *out += &" ".repeat(indent);
            *out += line;
        } else if out.is_empty() || out.ends_with("\n\n") {
            continue;
        }
        out.push('\n');
    }
}

/// With `after_dash`, the first child continues the line that a list item has begun.
fn write_children(out: &mut String, parent: &Node, indent: usize, after_dash: bool) {
    let items = parent.items().iter().map(|item| ("-".to_owned(), item));
    let entries = parent.entries().iter().map(|(key, node)| (scalar(key, false) + ":", node));
    for (position, (lead, node)) in items.chain(entries).enumerate() {
        if position > 0 || !after_dash {
            write_comments(out, node.trivia.iter().flat_map(|trivia| &trivia.above), indent);
            *out += &" ".repeat(indent);
        }
        *out += &lead;
        write_value(out, node, indent + 2, lead.len(), parent.is_list());
    }
}

fn write_value(out: &mut String, node: &Node, indent: usize, lead_width: usize, is_item: bool) {
    let beside = node.trivia.as_ref().and_then(|trivia| trivia.beside.as_ref());
    let line_end = beside.map_or("\n".to_owned(), |comment| format!(" {comment}\n"));
    if let Some(text) = node.scalar().filter(|text| suits_literal_block(text)) {
        *out += if text.ends_with('\n') { " |" } else { " |-" };
        *out += &line_end;
        for line in text.lines() {
            let _ = writeln!(out, "{}{line}", " ".repeat(if line.is_empty() { 0 } else { indent }));
        }
        return;
    }
    let first = node.entries().first().map(|(_, node)| node).or(node.items().first());
    let may_inline = first.is_none() || node.trivia.as_ref().is_some_and(|it| it.inline) && !has_inner_comments(node);
    match may_inline
        .then(|| flow(node, false))
        .filter(|text| first.is_none() || indent + lead_width + text.len() <= WIDTH)
    {
        Some(_) if node.is_null() => *out += &line_end,
        Some(text) => *out += &format!(" {text}{line_end}"),
        None => {
            let first_has_comment = first.and_then(|node| node.trivia.as_ref()).is_some_and(|it| !it.above.is_empty());
            let after_dash = is_item && beside.is_none() && !first_has_comment;
            *out += if after_dash { " " } else { &line_end };
            write_children(out, node, indent, after_dash);
        }
    }
}

fn has_inner_comments(node: &Node) -> bool {
    node.items().iter().chain(node.entries().iter().map(|(_, node)| node)).any(|child| {
        let commented = child.trivia.as_ref().is_some_and(|it| it.beside.is_some() || !it.above.is_empty());
        commented || has_inner_comments(child)
    })
}

fn flow(node: &Node, is_nested: bool) -> String {
    match &node.value {
        Value::Null => "null".to_owned(),
        Value::Bare(text) => text.to_string(),
        Value::Text(text) => scalar(text, is_nested),
        Value::List(items) => format!("[{}]", items.iter().map(|item| flow(item, true)).collect::<Vec<_>>().join(", ")),
        Value::Map(entries) if entries.is_empty() => "{}".to_owned(),
        Value::Map(entries) => {
            let pairs = entries.iter().map(|(key, node)| format!("{}: {}", scalar(key, true), flow(node, true)));
            format!("{{ {} }}", pairs.collect::<Vec<_>>().join(", "))
        }
    }
}

pub fn needs_escape(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

fn suits_literal_block(text: &str) -> bool {
    text.trim_end().contains('\n')
        && !text.starts_with(char::is_whitespace)
        && !text.ends_with("\n\n")
        && !text.chars().any(|c| c != '\n' && needs_escape(c))
        && text.lines().all(|line| !line.ends_with(' '))
}

pub fn scalar(text: &str, in_flow: bool) -> String {
    const WORDS: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    let is_amount = text.strip_suffix("Gi").is_some_and(|amount| amount.parse::<f64>().is_ok());
    let is_plain = (is_amount || text.starts_with(|c: char| c.is_alphabetic() || c == '/') || text.starts_with("./"))
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && !text.contains(" #")
        && !text.contains(|c| needs_escape(c) || "{}".contains(c) || in_flow && ",[]:?".contains(c))
        && !WORDS.iter().any(|word| text.eq_ignore_ascii_case(word));
    if is_plain { text.to_owned() } else { quote_json(text) }
}

/// A string in double quotes that JSON and YAML both read back unchanged.
pub fn quote_json(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' => quoted += "\\\"",
            '\\' => quoted += "\\\\",
            '\n' => quoted += "\\n",
            '\r' => quoted += "\\r",
            '\t' => quoted += "\\t",
            c if needs_escape(c) => {
                let _ = write!(quoted, "\\u{:04x}", u32::from(c));
            }
            c => quoted.push(c),
        }
    }
    quoted + "\""
}
