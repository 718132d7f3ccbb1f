//! The life of a session: its start and end, the editor's notifications, and the findings that are published.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use gen_lsp_types as lsp;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde::Deserialize;
use serde_json::{Value, json};
use stowplan_core::Finding;
use stowplan_core::rules::sources::SILENCE_UNUSED;

use super::convert::{self, path_of};
use super::workspace::{CheckScope, Workspace};
use crate::{Failure, commands};

/// An error code of the protocol, and what to tell the user.
pub type Refusal = (ErrorCode, String);

#[derive(Default)]
pub struct Server {
    pub workspace: Workspace,
    pub is_shut_down: bool,
    /// None until the editor has sent `initialize`.
    settings: Option<Settings>,
    /// How the editor spells the address of each file that it has opened.
    uris: HashMap<String, lsp::Uri>,
    changed: BTreeSet<CheckScope>,
    /// Those of which only the first stage has been checked since they changed.
    half_checked: BTreeSet<CheckScope>,
    /// The findings that the editor shows, by project and by file.
    published: BTreeMap<CheckScope, BTreeMap<String, Vec<Finding>>>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Settings {
    /// The path of a policy, from the first folder of the workspace.
    policy: Option<PathBuf>,
    target: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Start {
    root_uri: Option<lsp::Uri>,
    workspace_folders: Option<Vec<lsp::WorkspaceFolder>>,
    initialization_options: Option<Settings>,
}

/// The library's message would quote a value, which may be a secret.
pub fn parameters<P: serde::de::DeserializeOwned>(params: Value) -> Result<P, Refusal> {
    let refusal = || (ErrorCode::InvalidParams, "The parameters are not those of this method.".to_owned());
    serde_json::from_value(params).map_err(|_| refusal())
}

fn error_message(text: String) -> Message {
    Notification::new("window/showMessage".to_owned(), json!({ "type": 1, "message": format!("Stowplan: {text}") }))
        .into()
}

impl Server {
    pub fn handle(&mut self, message: Message) -> Vec<Message> {
        match message {
            Message::Request(Request { id, method, params }) => vec![match self.answer(&method, params) {
                Ok(result) => Response::new_ok(id, result).into(),
                Err((code, message)) => Response::new_err(id, code as i32, message).into(),
            }],
            Message::Notification(Notification { method, params }) if self.settings.is_some() => {
                self.take_note(&method, params).err().map(error_message).into_iter().collect()
            }
            Message::Notification(_) | Message::Response(_) => Vec::new(),
        }
    }

    fn answer(&mut self, method: &str, params: Value) -> Result<Value, Refusal> {
        match method {
            "initialize" => Ok(self.start(parameters(params)?)),
            _ if self.settings.is_none() => {
                Err((ErrorCode::ServerNotInitialized, "Send `initialize` first.".to_owned()))
            }
            _ if self.is_shut_down => Err((ErrorCode::InvalidRequest, "The server has been shut down.".to_owned())),
            "shutdown" => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            _ => super::requests::answer(self, method, params),
        }
    }

    fn start(&mut self, start: Start) -> Value {
        let folders = start.workspace_folders.into_iter().flatten().map(|folder| folder.uri).chain(start.root_uri);
        self.workspace.folders = folders.map(|uri| path_of(&uri)).collect();
        self.settings = Some(start.initialization_options.unwrap_or_default());
        json!({
            "serverInfo": { "name": "stowplan", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                // Each change brings the whole text.
                "textDocumentSync": { "openClose": true, "change": 1, "save": true },
                "codeActionProvider": { "codeActionKinds": ["quickfix"] },
                "completionProvider": { "triggerCharacters": [" ", "."] },
                "hoverProvider": true,
                "definitionProvider": true,
                "renameProvider": { "prepareProvider": true },
                "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
            },
        })
    }

    fn take_note(&mut self, method: &str, params: Value) -> Result<(), String> {
        let malformed = |(_, message): Refusal| format!("{method}: {message}");
        match method {
            "textDocument/didOpen" => {
                let document = parameters::<lsp::DidOpenTextDocumentParams>(params).map_err(malformed)?.text_document;
                self.workspace.forget_listings();
                self.set_text(document.uri, Some(document.text));
            }
            "textDocument/didChange" => {
                let mut change: lsp::DidChangeTextDocumentParams = parameters(params).map_err(malformed)?;
                let Some(lsp::TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(whole)) =
                    change.content_changes.pop()
                else {
                    return Err(format!("{method}: A change must bring the whole text."));
                };
                self.set_text(change.text_document.text_document_identifier.uri, Some(whole.text));
            }
            "textDocument/didClose" => {
                let closed: lsp::DidCloseTextDocumentParams = parameters(params).map_err(malformed)?;
                self.set_text(closed.text_document.uri, None);
            }
            "workspace/didChangeWorkspaceFolders" => {
                let event = parameters::<lsp::DidChangeWorkspaceFoldersParams>(params).map_err(malformed)?.event;
                self.workspace.folders.retain(|own| event.removed.iter().all(|gone| path_of(&gone.uri) != *own));
                self.workspace.folders.extend(event.added.iter().map(|folder| path_of(&folder.uri)));
                self.start_afresh().map_err(|error| error.to_string())?;
            }
            "initialized" | "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {
                self.start_afresh().map_err(|error| error.to_string())?;
            }
            _ => {}
        }
        Ok(())
    }

    fn set_text(&mut self, uri: lsp::Uri, text: Option<String>) {
        let path = path_of(&uri);
        self.changed.extend(self.workspace.project_of(&path));
        self.workspace.set_buffer(&path, text);
        self.changed.extend(self.workspace.project_of(&path));
        if matches!(self.workspace.project_of(&path), Some(CheckScope::Folder(_))) {
            // Any other folder may call it as a module.
            self.changed.extend(self.published.keys().filter(|it| matches!(it, CheckScope::Folder(_))).cloned());
        }
        self.uris.insert(path, uri);
    }

    /// Any file may have changed, the policy included.
    fn start_afresh(&mut self) -> Result<(), Failure> {
        self.workspace.forget_listings();
        self.changed.extend(self.published.keys().cloned());
        for path in self.workspace.open_paths() {
            self.changed.extend(self.workspace.project_of(&path));
        }
        let Settings { policy, target } = self.settings.clone().unwrap_or_default();
        let top = Path::new(self.workspace.folders.first().map_or(".", String::as_str));
        let policy = policy.filter(|path| !path.as_os_str().is_empty()).map(|path| top.join(path));
        self.workspace.options.policy = commands::policy(policy.as_ref())?;
        self.workspace.options.target = target.filter(|name| !name.is_empty()).map(|name| name.parse()).transpose()?;
        Ok(())
    }

    pub fn uri(&self, path: &str) -> lsp::Uri {
        self.uris.get(path).cloned().unwrap_or_else(|| convert::uri_of(path))
    }

    /// Whether the editor shows a finding in a file for which `is_it` holds, or may be about to.
    pub fn may_show(&self, path: &str, is_it: &dyn Fn(&Finding) -> bool) -> bool {
        !self.changed.is_empty()
            || self.is_half_done()
            || self.published.values().filter_map(|files| files.get(path)).flatten().any(is_it)
    }

    pub fn diagnostics(&self, path: &str, findings: &[Finding]) -> Vec<lsp::Diagnostic> {
        let text = self.workspace.text(path);
        let open = |path: &str| (self.uri(path), self.workspace.text(path));
        findings.iter().map(|finding| convert::diagnostic(&text, finding, &open)).collect()
    }

    /// Checks what has changed. A folder takes as long again for each stage, so only its first is checked now.
    pub fn check_changed(&mut self) -> Vec<Message> {
        let mut results = Vec::new();
        for project in std::mem::take(&mut self.changed) {
            let findings = match &project {
                CheckScope::Definition(_) => self.workspace.check(&project, &|_, _| false),
                CheckScope::Folder(folder) => {
                    self.half_checked.insert(project.clone());
                    let first = self.workspace.check_first_stage(folder);
                    self.with_other_stages(&project, first)
                }
            };
            results.push((project, findings));
        }
        self.publish(results)
    }

    pub fn is_half_done(&self) -> bool {
        !self.half_checked.is_empty()
    }

    pub fn check_all_stages(&mut self) -> Vec<Message> {
        let projects = std::mem::take(&mut self.half_checked);
        let results = projects.into_iter().map(|it| (it.clone(), self.workspace.check(&it, &|_, _| false))).collect();
        self.publish(results)
    }

    /// What depends on the other stages stays as it was, so that it does not flicker.
    fn with_other_stages(&self, project: &CheckScope, mut findings: Vec<Finding>) -> Vec<Finding> {
        findings.retain(|finding| finding.rule != SILENCE_UNUSED.name);
        for old in self.published.get(project).into_iter().flat_map(BTreeMap::values).flatten() {
            let is_renewed =
                findings.iter().any(|it| (it.rule, &it.file, &it.path) == (old.rule, &old.file, &old.path));
            if old.rule == SILENCE_UNUSED.name || !old.stages.is_empty() && !is_renewed {
                findings.push(old.clone());
            }
        }
        findings
    }

    /// The notifications for the files that have or had findings.
    fn publish(&mut self, results: Vec<(CheckScope, Vec<Finding>)>) -> Vec<Message> {
        let mut paths = BTreeSet::new();
        for (project, findings) in results {
            let mut by_file: BTreeMap<String, Vec<Finding>> = BTreeMap::new();
            for finding in findings {
                // What is wrong with a whole folder is shown in the files that are open there.
                let file = finding.file.clone().filter(|file| !Path::new(file).is_dir());
                for path in file.map_or_else(|| self.open_paths_in(&project), |file| vec![file]) {
                    by_file.entry(path).or_default().push(finding.clone());
                }
            }
            paths.extend(by_file.keys().cloned());
            paths.extend(self.published.insert(project, by_file).into_iter().flat_map(BTreeMap::into_keys));
        }
        let publish = |path: &String| {
            let findings = self.published.values().find_map(|files| files.get(path)).map_or(&[][..], Vec::as_slice);
            let params = json!({ "uri": self.uri(path), "diagnostics": self.diagnostics(path, findings) });
            Notification::new("textDocument/publishDiagnostics".to_owned(), params).into()
        };
        paths.iter().map(publish).collect()
    }

    fn open_paths_in(&mut self, project: &CheckScope) -> Vec<String> {
        let mut paths = self.workspace.open_paths();
        paths.retain(|path| self.workspace.project_of(path).as_ref() == Some(project));
        paths
    }
}
