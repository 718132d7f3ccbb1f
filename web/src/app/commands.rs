//! What needs the browser or the host: downloads, the clipboard, links, files and the caret.

use std::io::Write;

use js_sys::Promise;
use stowplan_core::document::{Node, Path};
use stowplan_core::editing::Change;
use stowplan_core::{File, reference, render};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use super::App;
use crate::action::{Action, Command, Destination, Dialog, ImportStep, Pane};
use crate::host::message_of;
use crate::state::cannot_open;
use crate::version::{self, DEFINITION_FILE, Version};
use crate::{dom, text_span};

impl App {
    pub(super) fn obey(&mut self, command: Command) {
        if matches!(
            command,
            Command::Export | Command::SaveDefinition | Command::Copy(_) | Command::CopyFile | Command::CopyWorkload(_)
        ) {
            self.state.project.published = self.state.document().clone();
        }
        match command {
            Command::Configure => self.state.configure(self.host.settings()),
            Command::OpenText(text) => self.open_text(&text),
            Command::Import(step) => self.import(step),
            Command::Export | Command::CopyWorkload(_) if self.analysis.errors() > 0 => self.hold_back(),
            Command::Share if self.state.now().syntax_error().is_some() => self.hold_back(),
            Command::Export => self.export(),
            Command::Download { name, text } => self.host.download(name, text.as_bytes()),
            Command::SaveDefinition => self.host.download(DEFINITION_FILE, self.state.project.saved.text().as_bytes()),
            Command::Copy(text) => self.copy(&text, "Copied."),
            Command::CopyFile => match self.analysis.file(&self.state.file) {
                Some(_) if self.analysis.errors() > 0 => self.hold_back(),
                Some(file) => self.copy(&file.text, "Copied."),
                None => self.copy(self.state.project.saved.text(), "Copied."),
            },
            Command::CopyWorkload(path) => {
                if let Some(file) = render::workload(self.state.document(), &path, self.state.target) {
                    self.copy(&file.text, "Copied, with the variables that it needs.");
                }
            }
            Command::Share => self.when_done(self.host.link_to(&self.state.project.saved.yaml), |link| {
                Dialog::Share(link.as_string().unwrap_or_default()).into()
            }),
            Command::OfferReferences(path) => {
                let selection = self.dom.field(&path).map(|control| dom::selection(&control));
                self.state.reduce(Dialog::Reference { path, selection }.into());
            }
            Command::Insert(path, inserted) => self.insert(path, &inserted),
        }
    }

    fn open_text(&mut self, text: &str) {
        match Version::given(text) {
            Ok(version) => self.state.reduce(Action::Open(Destination::Given(version))),
            Err(error) => {
                let message = cannot_open(&version::cause_of(&error));
                self.host.failed(&message);
                self.state.warning = Some(message);
            }
        }
    }

    fn import(&mut self, step: ImportStep) {
        if matches!(step, ImportStep::Read(_)) {
            self.state.reduce(Dialog::Import.into());
        }
        if let Some(action) = self.importing.take_step(step, &self.host, &self.send) {
            self.state.reduce(action);
        }
    }

    fn hold_back(&mut self) {
        self.state.tell(format!("Fix the {} first.", self.analysis.errors_in_words()));
        (self.state.pane, self.state.stage) = (Pane::Findings, None);
    }

    fn insert(&mut self, path: Path, inserted: &str) {
        let Some(control) = self.dom.field(&path) else { return };
        let (mut text, selection) = (dom::text_in(&control), dom::selection(&control));
        text.replace_range(selection.clone(), inserted);
        self.caret = Some(text_span::to_units(&text, selection.start + inserted.len()));
        self.state.reduce(Change::Choose(path, text).into());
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

/// The checksum that rawzip has built in needs 16 kB of tables, which every visitor would download.
const CHECKSUM: crc::Crc<u32, crc::NoTable> = crc::Crc::<u32, crc::NoTable>::new(&crc::CRC_32_ISO_HDLC);

fn zip(files: &[&File]) -> Result<Vec<u8>, rawzip::Error> {
    let mut archive = rawzip::ZipArchiveWriter::new(Vec::new());
    let now = rawzip::time::UtcDateTime::from_unix((js_sys::Date::now() / 1000.0) as i64);
    for file in files {
        let bytes = file.text.as_bytes();
        let (mut entry, _) = archive.new_file(&file.path).last_modified(now).unix_permissions(0o100644).start()?;
        entry.write_all(bytes)?;
        entry.finish(rawzip::DataDescriptorOutput::new(CHECKSUM.checksum(bytes), bytes.len() as u64))?;
    }
    archive.finish()
}
