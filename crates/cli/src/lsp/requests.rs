//! The answers to an editor's questions about one place in one file.

use gen_lsp_types as lsp;
use lsp_server::ErrorCode;
use serde_json::{Value, json};
use stowplan_core::editing::text::{SuggestionKind, Typed, complete};
use stowplan_core::outline::Text;
use stowplan_core::{Finding, Rule};

use super::convert::{self, path_of};
use super::server::{Refusal, Server, parameters};

/// The file and the place that a request is about.
struct Cursor {
    uri: lsp::Uri,
    text: Text,
    position: lsp::Position,
    line: u32,
    column: u32,
}

pub fn answer(server: &mut Server, method: &str, params: Value) -> Result<Value, Refusal> {
    let cursor = |server: &Server| Ok(Cursor::new(server, parameters(params.clone())?));
    let answer = match method {
        "textDocument/codeAction" => Some(quick_fixes(server, &parameters(params)?)),
        "textDocument/hover" => hover(server, &cursor(server)?),
        "textDocument/completion" => completion(server, &cursor(server)?),
        "textDocument/definition" => declaration(server, &cursor(server)?),
        "textDocument/prepareRename" => name(server, &cursor(server)?),
        "textDocument/rename" => rename(server, &cursor(server)?, &parameters(params)?)?,
        _ => return Err((ErrorCode::MethodNotFound, format!("Stowplan does not answer `{method}`."))),
    };
    Ok(answer.unwrap_or_default())
}

impl Cursor {
    fn new(server: &Server, params: lsp::TextDocumentPositionParams) -> Self {
        let text = server.workspace.text(&path_of(&params.text_document.uri));
        let (line, column) = convert::line_and_column(&text, params.position);
        Self { uri: params.text_document.uri, text, position: params.position, line, column }
    }

    fn definition(&self, server: &Server) -> Option<Typed> {
        Typed::read(&self.text.file, server.workspace.definition(&self.text.file)?).ok()
    }
}

/// The findings of a file for which `is_it` holds, with the edits of their fixes.
fn findings_with_fixes(server: &mut Server, path: &str, is_it: &dyn Fn(&Finding) -> bool) -> Vec<Finding> {
    // Editors ask at each move of the cursor.
    let Some(project) = server.workspace.project_of(path).filter(|_| server.may_show(path, is_it)) else {
        return Vec::new();
    };
    let is_wanted = |finding: &Finding| finding.file.as_deref() == Some(path) && is_it(finding);
    let mut findings = server.workspace.check(&project, &|finding, _| is_wanted(finding));
    findings.retain(is_wanted);
    findings
}

fn quick_fixes(server: &mut Server, params: &lsp::CodeActionParams) -> Value {
    let text = server.workspace.text(&path_of(&params.text_document.uri));
    let lines = params.range.start.line..=params.range.end.line;
    let is_in_range = |finding: &Finding| lines.contains(&convert::range_of_finding(&text, finding).start.line);
    let mut actions = Vec::new();
    for finding in findings_with_fixes(server, &text.file, &is_in_range) {
        for fix in &finding.fixes {
            let Some(first) = fix.text_edits.first() else { continue };
            let edits = convert::edits(&server.workspace.text(&first.file), &fix.text_edits);
            actions.push(json!({
                "title": fix.title,
                "kind": "quickfix",
                "isPreferred": fix.is_safe,
                "diagnostics": server.diagnostics(&text.file, std::slice::from_ref(&finding)),
                "edit": { "changes": { server.uri(&first.file).0: edits } },
            }));
        }
    }
    actions.into()
}

fn hover(server: &mut Server, cursor: &Cursor) -> Option<Value> {
    let is_under_cursor = |finding: &Finding| {
        let lsp::Range { start, end } = convert::range_of_finding(&cursor.text, finding);
        start.line == cursor.position.line && (start.character..=end.character).contains(&cursor.position.character)
    };
    let help = cursor.definition(server).and_then(|typed| typed.help(cursor.line, cursor.column));
    let mut paragraphs = Vec::from_iter(help.map(|(_, text)| text.replace('\n', " ")));
    for finding in findings_with_fixes(server, &cursor.text.file, &is_under_cursor) {
        let Some(rule) = Rule::named(finding.rule) else { continue };
        let declined = finding.declined.map(|sentence| format!("\n\n{}", as_markdown(&sentence))).unwrap_or_default();
        paragraphs.push(format!("**{}**: {}{declined}\n\nSource: {}", rule.name, rule.why, rule.source));
    }
    (!paragraphs.is_empty()).then(|| json!({ "contents": { "kind": "markdown", "value": paragraphs.join("\n\n") } }))
}

/// It may hold the user's text, which must not become a link or an image.
fn as_markdown(text: &str) -> String {
    text.chars().flat_map(|c| c.is_ascii_punctuation().then_some('\\').into_iter().chain([c])).collect()
}

fn completion(server: &Server, cursor: &Cursor) -> Option<Value> {
    let found = complete(server.workspace.definition(&cursor.text.file)?, cursor.line, cursor.column)?;
    let range = convert::range(&cursor.text, found.range);
    let items = found.suggestions.into_iter().enumerate().map(|(position, suggestion)| {
        let kind = match suggestion.kind {
            SuggestionKind::Key => lsp::CompletionItemKind::Property,
            SuggestionKind::Value => lsp::CompletionItemKind::Value,
            SuggestionKind::Reference => lsp::CompletionItemKind::Reference,
        };
        json!({
            "label": suggestion.label,
            "kind": kind,
            "documentation": suggestion.help,
            "sortText": format!("{position:04}"),
            "textEdit": { "range": range, "newText": suggestion.text },
        })
    });
    Some(items.collect())
}

fn declaration(server: &Server, cursor: &Cursor) -> Option<Value> {
    let range = cursor.definition(server)?.declaration(cursor.line, cursor.column)?;
    Some(json!({ "uri": cursor.uri, "range": convert::range(&cursor.text, range) }))
}

fn name(server: &Server, cursor: &Cursor) -> Option<Value> {
    let (range, name) = cursor.definition(server)?.name_at(cursor.line, cursor.column)?;
    Some(json!({ "range": convert::range(&cursor.text, range), "placeholder": name }))
}

fn rename(server: &Server, cursor: &Cursor, params: &lsp::RenameParams) -> Result<Option<Value>, Refusal> {
    let Some(typed) = cursor.definition(server) else { return Ok(None) };
    let edits = typed.rename(cursor.line, cursor.column, &params.new_name);
    let edits = convert::edits(&cursor.text, &edits.map_err(|message| (ErrorCode::RequestFailed, message))?);
    Ok(Some(json!({ "changes": { cursor.uri.0.clone(): edits } })))
}
