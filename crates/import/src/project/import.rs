//! Chooses the roots that go together, and makes one definition of them.

use std::cmp::Reverse;

use stowplan_core::document::Node;
use stowplan_core::inputs::Scope;
use stowplan_core::rules::sources::LEFT_BEHIND;
use stowplan_core::words::{one_of, series};
use stowplan_core::{Definition, Finding, ReadError, Severity};

use super::{Job, Part, distinct, nothing_found};
use crate::Imported;
use crate::convert::{Keys, without_secret_values};
use crate::files::Loader;
use crate::paths::resolve;
use crate::roots::{self, Content, Root};

/// A root, and what it gives when it is imported alone.
struct Candidate<'r> {
    root: &'r Root,
    parts: Vec<Part>,
    keys: Keys,
    outline: Outline,
}

/// What decides whether two roots can be parts of one project.
#[derive(Default)]
struct Outline {
    workloads: usize,
    /// The keys of its workloads, and their names in Azure and in Dapr.
    names: Vec<String>,
    creates_environment: bool,
    /// The names of its environment and its resource group, where they are known.
    place: [Option<String>; 2],
}

impl Outline {
    fn of(document: &Node) -> Self {
        let Some(scope) = Scope::of_each_stage(document).pop() else { return Self::default() };
        let project = scope.project();
        let (environment, workloads) = (project.environment().base(), project.workloads());
        let names = workloads.iter().flat_map(|it| {
            let dapr_id = it.as_app().and_then(|app| app.configuration().dapr().app_id().get());
            let name = it.azure_name().or(it.name().raw().map(Into::into));
            [Some(it.key().into()), name, dapr_id].into_iter().flatten().map(String::from)
        });
        let place = [environment.id().get().or(environment.name().get()), project.resource_group().name().get()];
        Self {
            workloads: workloads.len(),
            names: names.collect(),
            creates_environment: !environment.is_existing(),
            place: place.map(|name| name.map(|it| crate::paths::name_of(&it).to_lowercase())),
        }
    }

    fn goes_with(&self, other: &Self) -> bool {
        let is_elsewhere = self.place.iter().zip(&other.place).any(|(a, b)| a.is_some() && b.is_some() && a != b);
        let is_rival = self.creates_environment && other.creates_environment;
        !is_elsewhere && !is_rival && !self.names.iter().any(|name| other.names.contains(name))
    }
}

/// Which kind of root is preferred. A Compose file usually describes the same apps on a laptop.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Definition,
    Deployment,
    Compose,
}

impl Candidate<'_> {
    fn rank(&self) -> Rank {
        match self.root.content {
            Content::Definition(_) => Rank::Definition,
            Content::Unit(_) | Content::Resources(_) => Rank::Deployment,
            Content::Compose(_) => Rank::Compose,
        }
    }

    /// The least is preferred, whatever the number of workloads.
    fn standing(&self) -> (bool, Rank, bool) {
        let is_sample = self.root.path.split('/').any(|part| matches!(part, "example" | "examples" | "test" | "tests"));
        (self.outline.workloads == 0, self.rank(), is_sample)
    }

    fn goes_with(&self, other: &Self) -> bool {
        [self, other].iter().all(|it| it.rank() == Rank::Deployment && it.outline.workloads > 0)
            && self.root.target() == other.root.target()
            && self.root.stages().eq(other.root.stages())
            && self.outline.goes_with(&other.outline)
    }
}

pub fn import(loader: &Loader, paths: &[String], wanted: Option<&str>) -> Result<Imported, ReadError> {
    let found = roots::find(loader, paths)?;
    let evaluate = |roots: &[&Root]| -> Result<(Vec<Part>, Keys), ReadError> {
        let mut job = Job::new(loader, roots, &found.services, false);
        Ok((job.parts()?, job.keys))
    };
    let mut candidates = Vec::new();
    for root in &found.roots {
        let (parts, keys) = evaluate(&[root])?;
        let outline = match &root.content {
            Content::Definition(document) => Some(Outline::of(document)),
            _ => parts.iter().map(|part| Outline::of(&part.document)).max_by_key(|outline| outline.workloads),
        };
        candidates.extend(outline.map(|outline| Candidate { root, parts, keys, outline }));
    }
    if candidates.is_empty() {
        return Err(nothing_found(paths, &found.findings));
    }
    candidates.sort_by_key(|it| (it.standing(), Reverse(it.outline.workloads)));
    let chosen = wanted.map_or_else(|| Ok(compatible(&candidates)), |path| named(&candidates, path))?;
    let roots = candidates.iter().enumerate().map(|(at, it)| (it.root.path.clone(), chosen.contains(&at))).collect();
    let others = wanted.is_none().then(|| report_others(&candidates, &chosen)).flatten();
    let taken: Vec<_> = chosen.iter().map(|at| candidates[*at].root).collect();
    let mut report = found.findings.clone();
    let first = candidates.swap_remove(chosen[0]);
    let document = match &first.root.content {
        Content::Definition(document) => document.clone(),
        _ if taken.len() == 1 => merged(first.parts, first.keys, &mut report),
        _ => evaluate(&taken).map(|(parts, keys)| merged(parts, keys, &mut report))?,
    };
    report.extend(others);
    let is_definition = matches!(first.root.content, Content::Definition(_));
    Ok(Imported { definition: Definition { document }, report: distinct(report, &[]), roots, is_definition })
}

fn merged(parts: Vec<Part>, mut keys: Keys, report: &mut Vec<Finding>) -> Node {
    let mut staged = Vec::new();
    for part in parts {
        report.extend(part.findings);
        staged.push((part.stage.unwrap_or_default(), part.document));
    }
    let document =
        if let [(_, only)] = &staged[..] { only.clone() } else { crate::stages::merge(&staged, &mut keys, report) };
    without_secret_values(document, &mut keys, report)
}

/// The positions of the roots that go together and hold the most workloads.
fn compatible(candidates: &[Candidate]) -> Vec<usize> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (position, candidate) in candidates.iter().enumerate() {
        match groups.iter_mut().find(|group| group.iter().all(|taken| candidates[*taken].goes_with(candidate))) {
            Some(group) => group.push(position),
            None => groups.push(vec![position]),
        }
    }
    let workloads = |group: &[usize]| group.iter().map(|at| candidates[*at].outline.workloads).sum::<usize>();
    groups
        .into_iter()
        .min_by_key(|group| (candidates[group[0]].standing(), Reverse(workloads(group))))
        .unwrap_or_default()
}

fn named(candidates: &[Candidate], path: &str) -> Result<Vec<usize>, ReadError> {
    let path = resolve("", path);
    let known: Vec<_> = candidates.iter().map(|it| &it.root.path).collect();
    let exact = known.iter().position(|root| resolve("", root) == path);
    let position = exact.or_else(|| known.iter().position(|root| root.ends_with(&format!("/{path}"))));
    let refusal = || ReadError::in_file(&path, format!("This is no root of the import. Choose {}.", one_of(&known)));
    position.map(|position| vec![position]).ok_or_else(refusal)
}

fn report_others(candidates: &[Candidate], chosen: &[usize]) -> Option<Finding> {
    let is_left = |(position, it): &(usize, &Candidate)| !chosen.contains(position) && it.outline.workloads > 0;
    let others: Vec<_> = candidates.iter().enumerate().filter(is_left).map(|(_, it)| it).collect();
    let paths: Vec<_> = others.iter().map(|it| format!("`{}`", it.root.path)).collect();
    let has_equal = others.first()?.rank() == candidates[chosen[0]].rank();
    let message =
        format!("Workloads are also defined in {}. Choose one as the root to take it instead.", series(&paths, "and"));
    let mut finding = LEFT_BEHIND.finding(None, message);
    finding.severity = if has_equal { Severity::Warning } else { Severity::Note };
    Some(finding)
}
