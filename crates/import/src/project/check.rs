//! Checks each root where it stands.

use std::collections::BTreeSet;

use stowplan_core::inputs::Scope;
use stowplan_core::rules::sources::LEFT_BEHIND;
use stowplan_core::rules::wiring::check_source;
use stowplan_core::words::no_such_stage;
use stowplan_core::{Definition, Finding, Occurrence, Options, ReadError, Severity, silences};

use super::repeats::{said_once, without_lesser_twins, worded_alike};
use super::{Conversion, ConvertedStage, Mode, distinct, nothing_found};
use crate::azd::Azd;
use crate::checked::Checked;
use crate::coverage::{self, Gap, NotChecked};
use crate::files::{Files, Loader};
use crate::options::ImportOptions;
use crate::outlines::Outlines;
use crate::paths::{folder_of, resolve};
use crate::places::relate_inputs;
use crate::roots::{self, Content, Found, Root};
use crate::syntax::Language;

struct Checker<'c> {
    loader: &'c Loader<'c>,
    found: &'c Found,
    azd: Vec<Azd>,
    options: &'c Options,
    checked: Checked,
    /// The findings of all roots but definitions.
    of_sources: Vec<Finding>,
    stages: BTreeSet<String>,
    /// Whether any root so far has an app, a job or an environment.
    has_parts: bool,
}

/// What a check is given.
#[derive(Clone, Copy)]
pub struct CheckRequest<'p> {
    pub files: &'p dyn Files,
    pub paths: &'p [String],
    pub options: &'p Options,
    /// Whether each root is checked in its first stage alone.
    pub is_hasty: bool,
}

impl CheckRequest<'_> {
    /// A module outside the paths may have callers that the check does not see.
    pub fn names(&self, file: &str) -> bool {
        let file = resolve("", file);
        self.paths.iter().any(|path| resolve("", path) == file)
    }
}

/// Its findings have no spans yet, and their fixes are those of a definition.
pub fn check(request: &CheckRequest) -> Result<Checked, ReadError> {
    let (loader, paths, options) = (&Loader::new(request.files), request.paths, request.options);
    let mut found = roots::find(loader, paths)?;
    if request.is_hasty {
        found.roots.iter_mut().for_each(Root::keep_first_stage);
    }
    let azd = found.azd_files.iter().map(|(path, document)| Azd::read(loader, path, document)).collect();
    let mut checked = Checked { findings: found.findings.clone(), ..Checked::default() };
    for path in &found.terraform_json {
        let message = format!("`{path}` is Terraform in JSON, which is not read.");
        checked.not_checked.push(NotChecked::new(Gap::File, None, message));
    }
    let mut checker = Checker {
        loader,
        found: &found,
        azd,
        options,
        checked,
        of_sources: Vec::new(),
        stages: BTreeSet::new(),
        has_parts: false,
    };
    let (compose, others): (Vec<_>, Vec<_>) =
        found.roots.iter().partition(|it| matches!(it.content, Content::Compose(_)));
    others.iter().try_for_each(|root| checker.check_root(root))?;
    if checker.has_parts {
        for root in compose {
            let message = format!("Beside a deployment, `{}` is taken to describe a laptop.", root.path);
            checker.checked.not_checked.push(NotChecked::new(Gap::File, None, message));
        }
    } else {
        compose.iter().try_for_each(|root| checker.check_root(root))?;
    }
    if !checker.has_parts {
        return Err(nothing_found(paths, &found.findings));
    }
    if let Some(stage) = options.stage.as_ref().filter(|stage| !checker.stages.contains(*stage)) {
        return Err(ReadError::in_file(&paths[0], no_such_stage(stage, &Vec::from_iter(&checker.stages))));
    }
    Ok(checker.finish(&Outlines::new(request.files)))
}

impl Checker<'_> {
    fn check_root(&mut self, root: &Root) -> Result<(), ReadError> {
        if let Content::Definition(document) = &root.content {
            self.checked.definitions.push(root.path.clone());
            self.checked.read.insert(root.path.clone(), "definition");
            let findings =
                self.check_part(root, ConvertedStage { document: document.clone(), ..ConvertedStage::default() });
            self.checked.findings.extend(findings);
            return Ok(());
        }
        self.checked.read.insert(root.path.clone(), root.noun());
        let roots = [root];
        let choices = ImportOptions::default();
        let mut conversion = Conversion::new(self.loader, &roots, &self.found.services, &choices, Mode::Check);
        let parts = conversion.parts();
        let mut findings = Vec::new();
        for (stage, mut wiring) in conversion.wirings {
            if !self.is_wanted(&stage) {
                continue;
            }
            if let Content::Unit(unit) = &root.content
                && !wiring.resources.is_empty()
            {
                wiring.has_unread_part = !self.found.terraform_json.is_empty() && unit.language == Language::Terraform;
                wiring.azd = self.azd.iter().find_map(|azd| azd.project_for(&root.path, unit));
            }
            let mut own = check_source(&wiring);
            self.options.apply_levels(&mut own);
            findings.extend(in_stage(own, root, &stage));
            self.checked.wirings.push((root.path.clone(), stage, wiring.into()));
        }
        let parts = match parts {
            Ok(parts) => parts,
            // A cycle stops the evaluation, and is the finding.
            Err(_) if findings.iter().any(|finding| finding.rule == "dependency-cycle") => {
                self.has_parts = true;
                // Without a definition, nothing tells which lines hold secrets.
                self.checked.sensitive_lines.extend(findings.iter().filter_map(|it| it.file.clone().zip(it.line)));
                let message = format!("Nothing else in `{}` is checked until its cycle is broken.", root.path);
                conversion.gaps.push(NotChecked::new(Gap::Expression, None, message));
                Vec::new()
            }
            Err(error) => return Err(error),
        };
        worded_alike(&mut findings);
        let of_fields = parts.into_iter().flat_map(|part| self.check_part(root, part)).collect();
        let findings = without_lesser_twins(findings, of_fields);
        self.note_azd_file_above(root);
        self.checked.not_checked.extend(conversion.gaps);
        self.of_sources.extend(distinct(findings, &root.stages().cloned().collect::<Vec<_>>()));
        Ok(())
    }

    /// People often name only the folder of their infrastructure.
    fn note_azd_file_above(&mut self, root: &Root) {
        let Content::Unit(unit) = &root.content else { return };
        let path = resolve(&unit.folder, "../azure.yaml");
        let is_known = |other: &str| folder_of(other) == folder_of(&path);
        let is_met = self.azd.iter().any(|azd| is_known(&azd.path))
            || self.found.findings.iter().any(|unread| unread.file.as_ref() == Some(&path));
        if !is_met && self.loader.exists(&path) == Some(true) {
            let message = format!("`{path}` and its Dockerfiles are read only if you name the folder that holds it.");
            self.checked.not_checked.push(NotChecked::new(Gap::File, None, message));
        }
    }

    fn is_wanted(&self, stage: &Option<String>) -> bool {
        self.options.stage.is_none() || stage.is_none() || self.options.stage == *stage
    }

    fn check_part(&mut self, root: &Root, part: ConvertedStage) -> Vec<Finding> {
        self.has_parts = true;
        let definition = Definition { document: part.document };
        self.stages.extend(definition.stages().into_iter().map(String::from));
        if !self.is_wanted(&part.stage) {
            self.checked.add_part(&root.path, definition.document, &[]);
            return Vec::new();
        }
        let mut options = self.options.clone();
        options.target = options.target.or(root.target());
        options.stage = options.stage.filter(|stage| definition.stages().contains(&stage.as_str()));
        options.is_source = !matches!(root.content, Content::Definition(_));
        let mut findings = definition.check_with(part.findings, &options);
        if options.is_source {
            findings = for_source(findings, &definition, self.options.target.is_none());
        }
        findings.iter_mut().for_each(|finding| relate_inputs(finding, &definition.document));
        self.checked.add_part(&root.path, definition.document.clone(), &findings);
        if options.is_source {
            return in_stage(findings, root, &part.stage);
        }
        let stages: Vec<_> = definition.stages().into_iter().map(String::from).collect();
        for finding in &mut findings {
            let own = if finding.stages.is_empty() { &stages } else { &finding.stages };
            finding.occurrences =
                own.iter().map(|it| Occurrence { stage: Some(it.clone()), ..Occurrence::default() }).collect();
        }
        findings
    }

    fn finish(self, outlines: &Outlines) -> Checked {
        let Self { mut checked, mut of_sources, loader, found, azd, options, .. } = self;
        checked.read.retain(|_, noun| *noun != "Terraform file");
        for path in loader.paths_read() {
            if path.ends_with(".tf") {
                checked.read.insert(path, "Terraform file");
            } else if path.ends_with(".bicep") {
                checked.read.insert(path, "Bicep file");
            }
        }
        checked.read.extend(found.values_files.iter().map(|path| (path.clone(), "values file")));
        for mut azd in azd {
            options.apply_levels(&mut azd.findings);
            of_sources.append(&mut azd.findings);
            checked.read.extend(azd.dockerfiles().map(|path| (path.to_owned(), "Dockerfile")));
            checked.read.insert(azd.path, "azure.yaml");
            checked.not_checked.extend(azd.gaps);
        }
        for unread in &found.findings {
            checked.read.remove(unread.file.as_deref().unwrap_or(""));
            checked.not_checked.push(NotChecked::of(Gap::File, unread));
        }
        let is_gap = |it: &mut Finding| it.rule == "import-incomplete" && it.severity == Severity::Note;
        checked.not_checked.extend(of_sources.extract_if(.., is_gap).map(|it| NotChecked::of(Gap::Expression, &it)));
        checked.not_checked = coverage::folded(checked.not_checked);
        checked.bytes_read = loader.bytes_read();
        // A definition holds its own comments.
        let sources = checked.read.keys().filter(|path| !checked.definitions.contains(path));
        let comments: Vec<_> = sources.flat_map(|path| outlines.silences(path)).collect();
        silences::apply(&comments, &mut of_sources, options);
        let by_place = |a: &Finding, b: &Finding| (&a.file, a.line).cmp(&(&b.file, b.line));
        of_sources.sort_by(by_place);
        checked.findings.extend(said_once(of_sources));
        checked.findings.sort_by(by_place);
        checked
    }
}

fn in_stage(mut findings: Vec<Finding>, root: &Root, stage: &Option<String>) -> Vec<Finding> {
    for finding in &mut findings {
        finding.stages.extend(stage.clone());
        let workload = match finding.path.steps()[..] {
            [list, own, ..] if matches!(list.key(), Some("apps" | "jobs")) => own.key().map(String::from),
            _ => None,
        };
        finding.occurrences.push(Occurrence { root: Some(root.path.clone()), stage: stage.clone(), workload });
    }
    findings
}

/// Keeps the findings that say something about a source file, as opposed to the definition made of it.
fn for_source(mut findings: Vec<Finding>, definition: &Definition, is_own_language: bool) -> Vec<Finding> {
    const ABOUT_IMPORT: [&str; 6] = [
        "existing-in-new-group",
        "keys-alike",
        "import-became-input",
        "input-unused",
        "setting-for-other-target",
        "role-unknown",
    ];
    const ABOUT_RENDERING: [&str; 5] = [
        "environment-mode-unnamed",
        "cloudastro-sends-differently",
        "azurerm-cannot-express",
        "azurerm-certificate-id",
        "setting-on-existing",
    ];
    /// The wiring shows all that bears on these, and a definition only a part.
    const JUDGED_BY_WIRING: [&str; 4] =
        ["client-id-missing", "key-vault-secret-missing", "key-vault-access-unseen", "registry-access-unseen"];
    findings.retain(|it| !ABOUT_IMPORT.contains(&it.rule) && !JUDGED_BY_WIRING.contains(&it.rule));
    findings.retain(|it| !(is_own_language && ABOUT_RENDERING.contains(&it.rule)));
    findings.retain(|it| it.rule != LEFT_BEHIND.name || it.severity != Severity::Note);
    // A probe or rule whose only settings are unknown keys is one mistake, and a certain one.
    for emptied in findings.clone().iter().filter(|finding| finding.rule == "exactly-one-kind") {
        if let Some(cause) =
            findings.iter_mut().find(|it| it.rule == "unknown-key" && it.path.parent() == Some(&emptied.path))
        {
            cause.severity = Severity::Error;
            findings.retain(|finding| finding != emptied);
        }
    }
    let scope = Scope::new(&definition.document, definition.stages().first().copied());
    for finding in &mut findings {
        let owner = finding.path.ancestors().find_map(|path| scope.project().descend(path)?.workload());
        if owner.is_some_and(|workload| workload.enabled().is_off()) {
            // What is not deployed cannot be refused.
            finding.severity = finding.severity.min(Severity::Warning);
        }
    }
    findings
}
