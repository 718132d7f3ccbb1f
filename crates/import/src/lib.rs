//! Reads Terraform, Bicep, ARM templates, az YAML and Compose into a Stowplan definition, or checks them in place.
//!
//! ```
//! use stowplan_import::Sources;
//!
//! let compose = "services: { web: { image: 'nginx:1.29', ports: ['8080:80'] } }";
//! let imported = Sources::in_memory([("compose.yaml".to_owned(), compose.to_owned())]).import(None)?;
//! assert!(imported.definition.to_yaml().contains("targetPort: 80"));
//! # Ok::<(), stowplan_core::ReadError>(())
//! ```
//!
//! No file is ever written, and no remote module fetched.

mod az;
mod azd;
mod checked;
mod compare;
mod compose;
mod convert;
mod coverage;
mod evaluate;
mod files;
mod fixes;
mod graph;
mod options;
mod outlines;
mod paths;
mod placeholders;
mod places;
mod project;
mod refine;
mod roots;
mod shapes;
mod stages;
mod stand_ins;
mod syntax;
mod template;
mod value;

use std::collections::BTreeMap;

pub use checked::Checked;
pub use coverage::{Gap, NotChecked};
pub use files::Files;
#[doc(hidden)]
pub use files::{MAX_FILES, Overlay, is_dockerfile, is_relevant, is_skipped_folder};
pub use fixes::Fixed;
pub use options::ImportOptions;
#[doc(hidden)]
pub use paths::{name_of, resolve as resolve_path};
use project::CheckRequest;
#[doc(hidden)]
pub use project::NOTHING_FOUND;
use stowplan_core::words::{count, series};
use stowplan_core::{Definition, Finding, Fix, Options, ReadError};
#[doc(hidden)]
pub use template::evaluate_template;

/// The files that a user has pointed at.
pub struct Sources {
    files: Box<dyn Files>,
    paths: Vec<String>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    pub definition: Definition,
    /// What became an input, what was left behind, and the faults that belong to the files themselves.
    pub report: Vec<Finding>,
    /// Every folder or file that holds workloads, and whether it went into the definition.
    pub roots: Vec<(String, bool)>,
    /// The name of each environment, if there are several, and whether it went into the definition.
    pub environments: Vec<(String, bool)>,
    /// The containers of a Compose file that [`ImportOptions::managed_services`] takes as services.
    pub manageable: Vec<String>,
    /// Whether [`ImportOptions::adopt`] suits the source.
    pub can_adopt: bool,
    /// Whether the source is Terraform, and so takes [`ImportOptions::workspace`].
    pub has_workspaces: bool,
    /// Whether the source was a definition already.
    pub is_definition: bool,
}

impl Sources {
    /// `paths` are read from `files`, and so is any local module that they call.
    pub fn new(files: impl Files + 'static, paths: Vec<String>) -> Self {
        Self { files: Box::new(files), paths: paths.iter().map(|path| resolve_path("", path)).collect() }
    }

    /// Pairs of path and text.
    pub fn in_memory(files: impl IntoIterator<Item = (String, String)>) -> Self {
        let files: BTreeMap<_, _> = files.into_iter().map(|(path, text)| (resolve_path("", &path), text)).collect();
        let is_wanted = |path: &&String| {
            files.len() == 1 || is_relevant(path) && !paths::folder_of(path).split('/').any(is_skipped_folder)
        };
        let paths = files.keys().filter(is_wanted).cloned().collect();
        Self::new(files, paths)
    }

    /// One definition of all that can be taken together, or of `root` alone.
    pub fn import(&self, root: Option<&str>) -> Result<Imported, ReadError> {
        self.import_with(&ImportOptions { root: root.map(String::from), ..ImportOptions::default() })
    }

    /// What the definition would deploy differently than the files stands in it, and is an error of its check.
    pub fn import_with(&self, options: &ImportOptions) -> Result<Imported, ReadError> {
        project::import(&files::Loader::new(&*self.files), &self.paths, options)
    }

    /// The findings of every root, at the lines of its own files. Each is held to its own language's limits,
    /// unless `options` names a target.
    pub fn check(&self, options: &Options) -> Result<Checked, ReadError> {
        self.check_with_fixes(options, &|_, _| false)
    }

    /// The same, where each fix that `is_wanted` has its text edits. Trying one costs about as much as the check.
    pub fn check_with_fixes(
        &self,
        options: &Options,
        is_wanted: &dyn Fn(&Finding, &Fix) -> bool,
    ) -> Result<Checked, ReadError> {
        let request = CheckRequest { files: &*self.files, paths: &self.paths, options, is_hasty: false };
        let mut checked = project::check(&request)?;
        checked.note_sensitive_lines();
        Ok(fixes::with_spans_and_edits(checked, &request, is_wanted))
    }

    /// For an editor, between two keystrokes: the findings of each root's first stage.
    #[doc(hidden)]
    pub fn check_first_stage(&self, options: &Options) -> Result<Vec<Finding>, ReadError> {
        let request = CheckRequest { files: &*self.files, paths: &self.paths, options, is_hasty: true };
        let mut checked = project::check(&request)?;
        places::add_spans(&mut checked, &outlines::Outlines::new(request.files));
        Ok(checked.findings)
    }

    /// The files as they are after all safe fixes. Nothing is written.
    pub fn fix(&self, options: &Options) -> Result<Fixed, ReadError> {
        fixes::fix_all(&CheckRequest { files: &*self.files, paths: &self.paths, options, is_hasty: false })
    }
}

/// The findings of a text that is taken for a definition whatever it holds, with their spans and wanted edits.
#[doc(hidden)]
pub fn check_definition(
    file: &str,
    text: &str,
    options: &Options,
    is_wanted: &dyn Fn(&Finding, &Fix) -> bool,
) -> Result<Vec<Finding>, ReadError> {
    let definition = Definition::parse(file, text)?;
    let mut findings = definition.check(options);
    findings.iter_mut().for_each(|finding| places::relate_inputs(finding, &definition.document));
    let mut checked = Checked { definitions: vec![file.to_owned()], ..Checked::default() };
    checked.add_part(file, definition.document, &findings);
    checked.findings = findings;
    let files = BTreeMap::from([(file.to_owned(), text.to_owned())]);
    Ok(fixes::with_spans_and_edits(
        checked,
        &CheckRequest { files: &files, paths: &[file.to_owned()], options, is_hasty: false },
        is_wanted,
    )
    .findings)
}

/// Puts what an import would change before all other findings.
pub fn changes_first(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by_key(|finding| finding.rule != stowplan_core::rules::IMPORT_CHANGES);
    findings
}

impl Imported {
    /// What was carried, in one sentence.
    pub fn summary(&self) -> String {
        let of = |noun: &str| {
            let number = self.definition.document.get(&format!("{noun}s"))?.entries().len();
            (number > 0).then(|| count(number, noun))
        };
        let taken = self.roots.iter().filter(|(_, is_taken)| *is_taken);
        let roots: Vec<_> = taken.map(|(path, _)| path.as_str()).collect();
        let mut carried: Vec<_> = ["app", "job"].into_iter().filter_map(of).collect();
        if carried.is_empty() {
            carried.push("no app or job".to_owned());
        }
        carried.extend(["service", "input", "stage"].into_iter().filter_map(of));
        let source = if roots == ["."] { String::new() } else { format!(" from {}", series(&roots, "and")) };
        format!("Carried {}{source}.", series(&carried, "and"))
    }
}
