//! Chooses the roots that go together.

use std::cmp::Reverse;

use stowplan_core::document::Node;
use stowplan_core::inputs::Scope;
use stowplan_core::rules::sources::LEFT_BEHIND;
use stowplan_core::words::{one_of, series};
use stowplan_core::{Finding, ReadError, Severity, Target};

use super::{Conversion, Mode};
use crate::files::Loader;
use crate::options::ImportOptions;
use crate::paths::resolve;
use crate::roots::{Content, Found, Root};

/// A root, and what it gives when it is imported alone.
struct Candidate<'r> {
    root: &'r Root,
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
            let name = it.azure_name().or(it.name().raw().filter(|_| it.name().sole_input().is_none()).map(Into::into));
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
    fn standing(&self) -> (bool, Rank, bool, bool) {
        (self.outline.workloads == 0, self.rank(), self.is_in(&["modules", "core"]), self.is_sample())
    }

    /// Nothing calls it, but it is there to be called: a library's module, or its example or test.
    fn is_sample(&self) -> bool {
        self.is_in(&["example", "examples", "test", "tests"]) || self.root.path.contains(".test.")
    }

    fn is_in(&self, folders: &[&str]) -> bool {
        self.root.path.split('/').any(|part| folders.contains(&part))
    }

    fn goes_with(&self, other: &Self) -> bool {
        [self, other].iter().all(|it| it.rank() == Rank::Deployment && it.outline.workloads > 0)
            && self.standing() == other.standing()
            && self.root.target() == other.root.target()
            && self.root.stages().eq(other.root.stages())
            && self.outline.goes_with(&other.outline)
    }
}

/// The roots that an import takes.
pub struct Chosen<'r> {
    pub roots: Vec<&'r Root>,
    /// The path of every root that holds anything, and whether it is taken.
    pub all: Vec<(String, bool)>,
    /// Names those that are left.
    pub note: Option<Finding>,
}

/// None if no root holds a workload or an environment.
pub fn choose<'r>(loader: &Loader, found: &'r Found, options: &ImportOptions) -> Result<Option<Chosen<'r>>, ReadError> {
    let mut candidates = Vec::new();
    for root in &found.roots {
        let outline = match &root.content {
            Content::Definition(document) => Some(Outline::of(document)),
            // There is nothing to choose from.
            _ if found.roots.len() == 1 => Some(Outline::default()),
            _ => {
                let parts = Conversion::new(loader, &[root], &found.services, options, Mode::Sketch).parts()?;
                parts.iter().map(|part| Outline::of(&part.document)).max_by_key(|outline| outline.workloads)
            }
        };
        candidates.extend(outline.map(|outline| Candidate { root, outline }));
    }
    if candidates.is_empty() {
        return Ok(None);
    }
    candidates.sort_by_key(|it| (it.standing(), Reverse(it.outline.workloads)));
    let mut chosen =
        options.root.as_ref().map_or_else(|| Ok(compatible(&candidates)), |path| named(&candidates, path))?;
    // Each Terraform root has a state of its own.
    if options.adopt && candidates[chosen[0]].root.target() == Some(Target::Terraform) {
        chosen.truncate(1);
    }
    Ok(Some(Chosen {
        roots: chosen.iter().map(|at| candidates[*at].root).collect(),
        all: candidates.iter().enumerate().map(|(at, it)| (it.root.path.clone(), chosen.contains(&at))).collect(),
        note: options.root.is_none().then(|| report_others(&candidates, &chosen)).flatten(),
    }))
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
    let has_equal = others.first()?.standing() == candidates[chosen[0]].standing();
    let message =
        format!("Workloads are also defined in {}. Choose one as the root to take it instead.", series(&paths, "and"));
    let mut finding = LEFT_BEHIND.finding(None, message);
    finding.severity = if has_equal { Severity::Warning } else { Severity::Note };
    Some(finding)
}
