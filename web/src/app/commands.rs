//! What leaves the designer: downloads, the clipboard and links.

use std::io::Write;

use js_sys::Promise;
use stowplan_core::document::Node;
use stowplan_core::editing::Change;
use stowplan_core::{File, reference, render};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use super::App;
use crate::action::{Action, Command};
use crate::dialogs::Dialog;
use crate::dom;
use crate::host::message_of;
use crate::state::DEFINITION_FILE;
use crate::storage::Store;

impl App {
    pub(super) fn obey(&mut self, command: Command) {
        if matches!(command, Command::Export | Command::SaveDefinition | Command::Copy(_) | Command::CopyWorkload(_)) {
            self.state.published = self.state.document().clone();
        }
        match command {
            Command::Configure => self.configure(),
            Command::OpenText(text) => self.open_text(&text),
            Command::OpenSaved(id) => self.open_saved(&id),
            Command::DeleteSaved(id) => self.delete_saved(&id),
            Command::StorageChanged => self.follow_other_tab(),
            Command::Export | Command::CopyWorkload(_) if self.analysis.errors() > 0 => {
                self.state.toast = Some(format!("Fix the {} first.", self.analysis.errors_in_words()));
                (self.state.pane, self.state.stage) = (crate::action::Pane::Findings, None);
            }
            Command::Export => self.export(),
            Command::Download { name, text } => self.host.download(name, text.as_bytes()),
            Command::SaveDefinition => self.host.download(DEFINITION_FILE, self.analysis.yaml.as_bytes()),
            Command::Copy(text) => self.copy(&text, "Copied."),
            Command::CopyWorkload(path) => {
                if let Some(file) = render::workload(self.state.document(), &path, self.state.target) {
                    self.copy(&file.text, "Copied, with the variables that it needs.");
                }
            }
            Command::Share => self.when_done(self.host.link_to(&self.analysis.yaml), |link| {
                Dialog::Share(link.as_string().unwrap_or_default()).into()
            }),
            Command::Insert(path, reference) => {
                let text = self.dom.field(&path).map(|control| dom::insert_at_caret(&control, &reference));
                self.state.reduce(Change::Choose(path, text.unwrap_or(reference)).into());
            }
        }
    }

    fn configure(&mut self) {
        let settings = self.host.settings();
        if settings.storage_key != self.state.settings.storage_key {
            self.store = settings.storage_key.as_deref().map(Store::new);
        }
        self.state.settings = settings;
        self.state.revision += 1;
        self.state.settle();
    }

    fn export(&mut self) {
        let mut files: Vec<&File> = self.analysis.files.iter().map(|file| &**file).collect();
        let manifest = render::manifest::of(files.iter().copied());
        files.push(&manifest);
        let target = self.state.target.name();
        if !self.host.exported(serde_wasm_bindgen::to_value(&files).unwrap_or_default(), target) {
            return;
        }
        let name = self.state.document().get("name").and_then(Node::scalar).filter(|name| reference::is_key(name));
        match zip(&files) {
            Ok(bytes) => self.host.download(&format!("{}-{target}.zip", name.unwrap_or("project")), &bytes),
            Err(_) => self.state.warning = Some("The zip could not be made. Copy the files one by one.".to_owned()),
        }
    }

    fn copy(&self, text: &str, message: &'static str) {
        self.when_done(self.host.copy(text), move |_| Action::Tell(Some(message.to_owned())));
    }

    fn when_done(&self, promise: Promise, then: impl FnOnce(JsValue) -> Action + 'static) {
        let send = self.send.clone();
        spawn_local(async move {
            send.emit(JsFuture::from(promise).await.map_or_else(|error| Action::Warn(message_of(error)), then));
        });
    }
}

fn zip(files: &[&File]) -> Result<Vec<u8>, rawzip::Error> {
    let mut archive = rawzip::ZipArchiveWriter::new(Vec::new());
    for file in files {
        let (mut entry, config) = archive.new_file(&file.path).unix_permissions(0o100644).start()?;
        let mut writer = config.wrap(&mut entry);
        writer.write_all(file.text.as_bytes())?;
        let (_, descriptor) = writer.finish()?;
        entry.finish(descriptor)?;
    }
    archive.finish()
}
