//! From roots to definitions: once for each stage, and then merged for an import or kept apart for a check.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use heck::ToKebabCase;
use stowplan_core::document::{Edit, Node};
use stowplan_core::inputs::Scope;
use stowplan_core::plan::ResourceKind;
use stowplan_core::rules::sources::LEFT_BEHIND;
use stowplan_core::words::{one_of, series};
use stowplan_core::{Definition, Finding, Options, ReadError, Severity, Target};

use crate::convert::{Converter, Keys, Resources};
use crate::evaluate::{Dialect, Evaluator, is_same};
use crate::files::{Loader, name_of, resolve};
use crate::roots::{self, Content, Root};
use crate::shapes::Resource;
use crate::value::Val;
use crate::{Checked, Imported};

/// One stage of the workloads of one environment, or of all.
struct Part {
    stage: Option<String>,
    document: Node,
    findings: Vec<Finding>,
}

struct Job<'j> {
    loader: &'j Loader<'j>,
    roots: &'j [&'j Root],
    services: &'j Val,
    keys: Keys,
    /// Environments are kept apart, as a check needs. A definition has room for one.
    is_check: bool,
}

impl Job<'_> {
    fn parts(&mut self) -> Result<Vec<Part>, ReadError> {
        let stages: BTreeSet<_> =
            self.roots.iter().flat_map(|root| root.stages()).map(|stage| Some(stage.clone())).collect();
        let stages = if stages.is_empty() { BTreeSet::from([None]) } else { stages };
        for with_disabled in [false, true] {
            let parts = stages.iter().map(|stage| self.stage(stage, with_disabled)).collect::<Result<Vec<_>, _>>()?;
            let parts: Vec<_> = parts.into_iter().flatten().collect();
            if with_disabled || parts.iter().any(|part| !workload_names(&part.document).is_empty()) {
                return Ok(parts);
            }
        }
        Ok(Vec::new())
    }

    fn stage(&mut self, stage: &Option<String>, with_disabled: bool) -> Result<Vec<Part>, ReadError> {
        let mut evaluator = Evaluator::new(self.loader);
        self.roots.iter().for_each(|root| root.add_to(&mut evaluator, stage.as_deref()));
        let mut resources = Resources::new(&mut evaluator, self.services.clone());
        let workloads = resources.workloads(with_disabled);
        let contents = [ResourceKind::Environment, ResourceKind::Storage, ResourceKind::DaprComponent]
            .map(|kind| resources.created(kind))
            .concat();
        let mut groups: Vec<(Val, Vec<Rc<Resource>>)> = Vec::new();
        for resource in workloads.iter().chain(&contents) {
            let environment = resources.environment_of(resource);
            let position =
                groups.iter().position(|(id, _)| is_same(id, &environment) || id.is_null() && environment.is_null());
            let position = position.unwrap_or(groups.len());
            groups.extend((position == groups.len()).then(|| (environment, Vec::new())));
            groups[position].1.extend(resource.kind.is_workload().then(|| resource.clone()));
        }
        if !self.is_check {
            groups.sort_by_key(|(id, members)| {
                (members.is_empty(), id.attribute_of(stowplan_core::reference::Attribute::Id).is_none())
            });
            for other in groups.iter().skip(1).filter_map(|(_, members)| members.first()) {
                let mut finding = LEFT_BEHIND.finding(
                    other.body.origin.as_ref(),
                    "This workload may be in another environment, and a definition has one. It is put in the first.",
                );
                finding.severity = Severity::Warning;
                resources.evaluator.findings.push(finding);
            }
            groups.truncate(1);
            groups.iter_mut().for_each(|(_, members)| members.clone_from(&workloads));
        }
        let name = project_name(self.roots, &workloads);
        let mut parts = Vec::new();
        for (environment, members) in &groups {
            let (mut document, findings) =
                Converter::new(&mut resources, &mut self.keys, stage.as_deref()).convert(&name, environment, members);
            if self.is_check {
                keep_providers(&mut document, resources.evaluator, members);
            }
            let mut findings = [std::mem::take(&mut resources.evaluator.findings), findings].concat();
            findings.extend(drop_unknown_keys(&mut document));
            parts.push(Part { stage: stage.clone(), document, findings });
        }
        evaluator.failure.map_or(Ok(parts), Err)
    }
}

/// What is not written for azurerm is not held to azurerm's limits.
fn keep_providers(document: &mut Node, evaluator: &Evaluator, members: &[Rc<Resource>]) {
    for (kind, section) in [(ResourceKind::App, "apps"), (ResourceKind::Job, "jobs")] {
        let keys: Vec<_> =
            document.get(section).iter().flat_map(|it| it.entries()).map(|(key, _)| key.clone()).collect();
        for (key, member) in keys.iter().zip(members.iter().filter(|member| member.kind == kind)) {
            if matches!(evaluator.instances[member.id].dialect, Dialect::Azapi | Dialect::VerifiedTerraform) {
                *document.entry(section).entry(key).entry("provider") = Node::text("azapi");
            }
        }
    }
}

/// Most tools pass over a key that they do not know, so in their files it is a warning, and is not carried.
fn drop_unknown_keys(document: &mut Node) -> Vec<Finding> {
    let mut findings = stowplan_core::rules::unknown_keys(document);
    let mut edits = Vec::new();
    Scope::unresolved(document).project().walk(&mut |place| {
        let Some((shape, node)) = place.kind.shape().zip(place.node) else { return };
        let unknown = node
            .entries()
            .iter()
            .filter(|(key, _)| shape.field(key).is_none() && &**key != stowplan_core::schema::REST);
        edits.extend(unknown.map(|(key, _)| Edit::Remove(place.path.key(key.clone()))));
    });
    document.apply(&edits);
    for finding in &mut findings {
        finding.severity = Severity::Warning;
        finding.fixes.clear();
    }
    findings
}

fn project_name(roots: &[&Root], workloads: &[Rc<Resource>]) -> String {
    const GENERIC: [&str; 12] = [
        "infra",
        "infrastructure",
        "terraform",
        "tf",
        "bicep",
        "deploy",
        "iac",
        "src",
        "azure",
        "modules",
        "tmp",
        "templates",
    ];
    let folders = roots
        .iter()
        .flat_map(|root| root.path.rsplit('/').skip(usize::from(root.target() != Some(Target::Terraform))).take(2));
    let only = if let [only] = workloads { only.name.text().map(|name| name.to_string()) } else { None };
    let names = only
        .into_iter()
        .chain(folders.filter(|folder| !GENERIC.contains(folder)).map(String::from))
        .map(|name| name.to_kebab_case());
    let is_valid = |name: &String| (2..=30).contains(&name.len()) && stowplan_core::reference::is_key(name);
    names.into_iter().find(is_valid).unwrap_or_else(|| "imported".to_owned())
}

fn workload_names(document: &Node) -> Vec<String> {
    let scope = Scope::unresolved(document);
    let name = |it: &stowplan_core::schema::At<stowplan_core::schema::Workload>| {
        it.name().raw().map_or_else(|| it.default_name(), String::from)
    };
    scope.project().workloads().iter().map(|it| format!("{} {}", it.key(), name(it))).collect()
}

fn nothing_found(paths: &[String], findings: &[Finding]) -> ReadError {
    let unread = findings
        .iter()
        .find_map(|it| Some(format!(" {}:{}: {}", it.file.as_ref()?, it.line?, it.message)))
        .unwrap_or_default();
    let place = if let [only] = paths { only } else { paths.first().map_or(".", |path| crate::files::folder_of(path)) };
    let expected = "Stowplan reads its own definitions, Terraform, Bicep, ARM templates, az YAML and Compose.";
    ReadError::in_file(
        if place.is_empty() { "." } else { place },
        format!("No container app, job or environment was found here. {expected}{unread}"),
    )
}

pub fn import(loader: &Loader, paths: &[String], wanted: Option<&str>) -> Result<Imported, ReadError> {
    let found = roots::find(loader, paths)?;
    let job = |roots| Job { loader, roots, services: &found.services, keys: Keys::default(), is_check: false };
    let all: Vec<_> = found.roots.iter().collect();
    let mut candidates = Vec::new();
    for (position, root) in all.iter().enumerate() {
        let names = match &root.content {
            Content::Definition(document) => Some(workload_names(document)),
            _ => job(&all[position..=position])
                .parts()?
                .iter()
                .map(|part| workload_names(&part.document))
                .max_by_key(Vec::len),
        };
        candidates.extend(names.map(|names| (*root, names)));
    }
    // A definition comes first, and a Compose file last: it usually describes the same apps on a laptop.
    let rank = |root: &Root| match root.content {
        Content::Definition(_) => 0,
        Content::Unit(_) | Content::Resources(_) => 1,
        Content::Compose(_) => 2,
    };
    candidates.sort_by_key(|(root, names)| {
        (names.is_empty(), rank(root), std::cmp::Reverse(names.len()), root.path.contains("example"))
    });
    let chosen = match wanted.map(|path| resolve("", path)) {
        Some(path) => {
            let is_wanted = |root: &Root| {
                resolve("", &root.path) == path
                    || root.path.ends_with(&format!("/{path}"))
                    || name_of(&root.path) == path
            };
            let known: Vec<_> = candidates.iter().map(|(root, _)| &root.path).collect();
            let root = candidates.iter().map(|(root, _)| *root).find(|root| is_wanted(root));
            vec![root.ok_or_else(|| {
                ReadError::in_file(&path, format!("This is no root of the import. Choose {}.", one_of(&known)))
            })?]
        }
        None => compatible(&candidates, rank),
    };
    let roots: Vec<_> =
        candidates.iter().map(|(root, _)| (root.path.clone(), chosen.iter().any(|it| it.path == root.path))).collect();
    let mut report = found.findings.clone();
    let document = match chosen.first().map(|root| &root.content) {
        None => return Err(nothing_found(paths, &found.findings)),
        Some(Content::Definition(document)) => document.clone(),
        Some(_) => {
            let mut job = job(&chosen);
            let parts = job.parts()?;
            report.extend(parts.iter().flat_map(|part| part.findings.iter().cloned()));
            let staged: Vec<_> =
                parts.into_iter().map(|part| (part.stage.unwrap_or_default(), part.document)).collect();
            if let [(_, only)] = &staged[..] {
                only.clone()
            } else {
                crate::stages::merge(&staged, &mut job.keys, &mut report)
            }
        }
    };
    let others: Vec<_> = candidates
        .iter()
        .zip(&roots)
        .filter(|((_, names), (_, is_taken))| !is_taken && !names.is_empty())
        .map(|(_, (path, _))| format!("`{path}`"))
        .collect();
    if wanted.is_none() && !others.is_empty() {
        let mut finding = LEFT_BEHIND.finding(
            None,
            format!(
                "Workloads are also defined in {}. Choose one as the root to take it instead.",
                series(&others, "and")
            ),
        );
        finding.severity = if rank(chosen[0]) == 0 { Severity::Note } else { Severity::Warning };
        report.push(finding);
    }
    Ok(Imported { definition: Definition { document }, report: distinct(report, &[]), roots })
}

/// The best root, with every other of its language whose workloads are new ones.
fn compatible<'r>(candidates: &[(&'r Root, Vec<String>)], rank: impl Fn(&Root) -> u8) -> Vec<&'r Root> {
    let Some(((best, names), others)) = candidates.split_first() else { return Vec::new() };
    let (mut chosen, mut taken) = (vec![*best], names.clone());
    for (root, names) in others.iter().filter(|(root, names)| {
        rank(root) == 1 && rank(best) == 1 && root.target() == best.target() && !names.is_empty()
    }) {
        let key = |name: &String| name.split(' ').next().map(String::from);
        if names.iter().all(|name| taken.iter().all(|it| key(it) != key(name))) && root.stages().eq(best.stages()) {
            chosen.push(root);
            taken.extend_from_slice(names);
        }
    }
    chosen
}

pub fn check(loader: &Loader, paths: &[String], options: &Options) -> Result<Checked, ReadError> {
    let found = roots::find(loader, paths)?;
    let mut checked = Checked { findings: found.findings.clone(), ..Checked::default() };
    let (mut stages, mut has_parts) = (BTreeSet::new(), false);
    let has_infrastructure =
        found.roots.iter().any(|root| matches!(root.content, Content::Definition(_)) || root.target().is_some());
    for root in found.roots.iter().filter(|root| !has_infrastructure || !matches!(root.content, Content::Compose(_))) {
        let parts = match &root.content {
            Content::Definition(document) => {
                checked.definitions.push(root.path.clone());
                vec![Part { stage: None, document: document.clone(), findings: Vec::new() }]
            }
            _ => Job { loader, roots: &[root], services: &found.services, keys: Keys::default(), is_check: true }
                .parts()?,
        };
        let is_definition = matches!(root.content, Content::Definition(_));
        let own_stages: Vec<_> = root.stages().cloned().collect();
        let mut findings = Vec::new();
        for part in parts {
            has_parts = true;
            let definition = Definition { document: part.document };
            stages.extend(definition.stages().into_iter().map(String::from));
            let sensitive = stowplan_core::secrets::sensitive_paths(&definition.document);
            checked.sensitive_lines.extend(
                sensitive
                    .iter()
                    .filter_map(|path| definition.document.origin_near(path))
                    .map(|it| (it.file.to_string(), it.line)),
            );
            if options.stage.is_some() && part.stage.is_some() && options.stage != part.stage {
                continue;
            }
            let mut own = options.clone();
            own.target = options.target.or(root.target());
            own.stage = options.stage.clone().filter(|stage| definition.stages().contains(&stage.as_str()));
            let mut own = definition.check_with(part.findings, &own);
            if !is_definition {
                own = for_source(own, &definition, options.target.is_none());
            }
            findings.extend(own.into_iter().map(|mut finding| {
                finding.stages.extend(part.stage.clone());
                finding
            }));
        }
        checked.findings.extend(if is_definition { findings } else { distinct(findings, &own_stages) });
    }
    if !has_parts {
        return Err(nothing_found(paths, &found.findings));
    }
    if let Some(stage) = options.stage.as_ref().filter(|stage| !stages.contains(*stage)) {
        let known = if stages.is_empty() {
            "There are no stages.".to_owned()
        } else {
            format!("Choose {}.", one_of(&Vec::from_iter(&stages)))
        };
        return Err(ReadError::in_file(&paths[0], format!("There is no stage `{stage}`. {known}")));
    }
    checked.findings.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
    Ok(checked)
}

/// Keeps the findings that say something about a source file, as opposed to the definition made of it.
fn for_source(mut findings: Vec<Finding>, definition: &Definition, is_own_language: bool) -> Vec<Finding> {
    const ABOUT_IMPORT: [&str; 4] = ["import-became-input", "input-unused", "setting-for-other-target", "role-unknown"];
    const ABOUT_RENDERING: [&str; 3] = ["azurerm-cannot-express", "azurerm-certificate-id", "setting-on-existing"];
    findings.retain(|it| !(ABOUT_IMPORT.contains(&it.rule) || is_own_language && ABOUT_RENDERING.contains(&it.rule)));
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
        finding.fixes.clear();
        let owner = finding.path.ancestors().find_map(|path| scope.project().descend(path)?.workload());
        if finding.rule == "import-incomplete" {
            finding.severity = Severity::Note;
            finding.message = finding
                .message
                .replace("imported", "evaluated")
                .replace("Add it by hand, or the output will lack it.", "It is not checked.");
        } else if finding.rule == "secret-literal" {
            finding.message =
                "This secret's value stands in the file. Pass it in at deployment, or keep it in Key Vault.".to_owned();
        } else if owner.is_some_and(|workload| workload.enabled().is_off()) {
            // What is not deployed cannot be refused.
            finding.severity = finding.severity.min(Severity::Warning);
        }
    }
    findings
}

/// Merges equal findings, and names the stages of those that not all of `stages` have.
fn distinct(findings: Vec<Finding>, stages: &[String]) -> Vec<Finding> {
    let mut merged: Vec<Finding> = Vec::new();
    let mut positions = HashMap::new();
    for finding in findings {
        let position = *positions
            .entry((finding.rule, finding.file.clone(), finding.line, finding.message.clone()))
            .or_insert(merged.len());
        match merged.get_mut(position) {
            Some(earlier) => earlier.stages.extend(finding.stages),
            None => merged.push(finding),
        }
    }
    merged.iter_mut().for_each(|finding| finding.name_stages(stages.len()));
    merged
}
