//! Bicep's tokens. ARM's expression strings use a subset of them, with another way to quote.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub enum BicepToken {
    Name,
    Number,
    /// A stretch of a string, and whether an interpolation follows it.
    Text(String, bool),
    Mark,
    Newline,
    End,
}

pub type Tokens = Vec<(BicepToken, Range<usize>)>;
/// An offset and what is wrong there.
pub type SyntaxError = (usize, String);

const LONG_MARKS: [&str; 12] = ["...", "=>", "==", "!=", "<=", ">=", "=~", "!~", "&&", "||", "??", "::"];

pub fn tokenize(text: &str, is_arm: bool) -> Result<Tokens, SyntaxError> {
    let mut tokens = Vec::new();
    // For each open brace, whether it opened an interpolation.
    let mut braces = Vec::new();
    let mut at = 0;
    while let Some(c) = text[at..].chars().next() {
        let rest = &text[at..];
        let until = |end: &str, skip: usize, what: &str| {
            rest[skip..]
                .find(end)
                .map(|found| skip + found + end.len())
                .ok_or_else(|| (at, format!("{what} never ends")))
        };
        let run = |is_part: fn(char) -> bool| rest.find(|c| !is_part(c)).unwrap_or(rest.len());
        let (token, length) = match c {
            '\n' if !is_arm => (Some(BicepToken::Newline), 1),
            c if c.is_whitespace() => (None, c.len_utf8()),
            '#' => (None, run(|c| c != '\n')),
            '/' if rest.starts_with("//") => (None, run(|c| c != '\n')),
            '/' if rest.starts_with("/*") => (None, until("*/", 2, "a comment")?),
            '\'' if is_arm => arm_string(rest).ok_or((at, "a string never ends".to_owned()))?,
            '\'' if rest.starts_with("'''") => {
                let length = until("'''", 3, "a string")?;
                let length = length + rest[length..].bytes().take_while(|byte| *byte == b'\'').count();
                let body = &rest[3..length - 3];
                (Some(BicepToken::Text(body.strip_prefix('\n').unwrap_or(body).to_owned(), false)), length)
            }
            '\'' | '}' if c == '\'' || braces.pop() == Some(true) => {
                let (text, is_open, length) = string_part(&rest[1..]).map_err(|problem| (at, problem.to_owned()))?;
                if is_open {
                    braces.push(true);
                }
                (Some(BicepToken::Text(text, is_open)), length + 1)
            }
            '"' => return Err((at, "strings take single quotes".to_owned())),
            c if c.is_ascii_digit() => (Some(BicepToken::Number), run(|c| c.is_ascii_digit())),
            c if c.is_alphabetic() || c == '_' => (Some(BicepToken::Name), run(|c| c.is_alphanumeric() || c == '_')),
            c => {
                if c == '{' {
                    braces.push(false);
                }
                (
                    Some(BicepToken::Mark),
                    LONG_MARKS.iter().find(|mark| rest.starts_with(**mark)).map_or(c.len_utf8(), |mark| mark.len()),
                )
            }
        };
        let is_repeated = token == Some(BicepToken::Newline) && matches!(tokens.last(), Some((BicepToken::Newline, _)));
        tokens.extend(token.filter(|_| !is_repeated).map(|token| (token, at..at + length)));
        at += length;
    }
    tokens.push((BicepToken::End, at..at));
    Ok(tokens)
}

/// Reads up to the closing quote or the next interpolation.
fn string_part(text: &str) -> Result<(String, bool, usize), &'static str> {
    let mut part = String::new();
    let mut chars = text.char_indices();
    while let Some((at, c)) = chars.next() {
        match c {
            '\'' => return Ok((part, false, at + 1)),
            '$' if text[at..].starts_with("${") => return Ok((part, true, at + 2)),
            '\n' => break,
            '\\' => part.push(match chars.next().map(|(_, c)| c) {
                Some('n') => '\n',
                Some('r') => '\r',
                Some('t') => '\t',
                Some(c @ ('\\' | '\'' | '$')) => c,
                Some('u') => {
                    let digits: String = chars.by_ref().skip(1).map(|(_, c)| c).take_while(|c| *c != '}').collect();
                    u32::from_str_radix(&digits, 16).ok().and_then(char::from_u32).ok_or("a \\u escape is malformed")?
                }
                _ => return Err("a backslash in a string must be doubled"),
            }),
            c => part.push(c),
        }
    }
    Err("a string never ends")
}

fn arm_string(text: &str) -> Option<(Option<BicepToken>, usize)> {
    let mut end = 1;
    loop {
        end += text[end..].find('\'')? + 1;
        if !text[end..].starts_with('\'') {
            return Some((Some(BicepToken::Text(text[1..end - 1].replace("''", "'"), false)), end));
        }
        end += 1;
    }
}
