//! Compares what a source deploys with what its definition would, stage by stage.
//!
//! The definition is rendered in the source's own language and evaluated like it. So any argument of any type can be
//! compared, and nothing depends on what the conversion believes that it has carried.

mod bodies;
mod differences;
mod items;
mod outline;
mod output;
mod settings;

use std::collections::{HashMap, HashSet, VecDeque};

pub use bodies::BLOCK_NAMES;
pub use items::{Inventory, SourceItem};
use output::RenderedOutput;
use stowplan_core::document::{Node, Origin};
use stowplan_core::inputs::Scope;
use stowplan_core::plan::Resource;
use stowplan_core::resources::{Owner, ResourceKind};
use stowplan_core::words::code;
use stowplan_core::{ReadError, Target};

use crate::evaluate::Dialect;

/// The home of what belongs to no part of the definition.
pub const PROJECT: &str = "project";

pub struct ImportChange {
    pub home: String,
    pub sentence: String,
    pub origin: Option<Origin>,
}

/// What the comparison of one stage finds.
#[derive(Default)]
pub struct StageComparison<'s> {
    pub changes: Vec<ImportChange>,
    /// Each resource of the source that the definition deploys, with its twin in the output and in the plan.
    pub pairs: Vec<(&'s SourceItem, SourceItem, Resource)>,
    pub outside: Vec<&'s SourceItem>,
}

/// The items of the source in one stage.
pub type SourceStage<'s> = (Option<&'s str>, &'s [SourceItem]);

pub fn compare<'s>(
    document: &Node,
    stages: &[SourceStage<'s>],
    is_terraform: bool,
    adopts: bool,
) -> Result<Vec<StageComparison<'s>>, ReadError> {
    let carried = || stages.iter().flat_map(|(_, items)| *items).filter(|item| item.home.is_some());
    let has_dialect = |dialect: Dialect| carried().any(|item| item.own.dialect == dialect);
    let target = match is_terraform {
        false => Target::Bicep,
        true if has_dialect(Dialect::Azapi) && !has_dialect(Dialect::Azurerm) && !adopts => Target::Azapi,
        true => Target::Terraform,
    };
    let names: Vec<_> = stages.iter().map(|(name, _)| *name).collect();
    let output = RenderedOutput::new(document, target);
    // What the source says with azapi, and the output with azurerm, can be compared only in azapi's words.
    let in_azapi = match target == Target::Terraform && has_dialect(Dialect::Azapi) {
        true => RenderedOutput::new(document, Target::Azapi).items(&names, adopts)?,
        false => vec![Vec::new(); stages.len()],
    };
    let sides = stages.iter().zip(output.items(&names, adopts)?).zip(in_azapi);
    let comparer = Comparer { scope: Scope::unresolved(document), output: &output, is_terraform, adopts };
    Ok(sides.map(|(((_, source), ours), in_azapi)| comparer.stage(source, ours, &in_azapi)).collect())
}

struct Comparer<'c> {
    scope: Scope<'c>,
    output: &'c RenderedOutput<'c>,
    is_terraform: bool,
    adopts: bool,
}

impl Comparer<'_> {
    fn stage<'s>(
        &self,
        source: &'s [SourceItem],
        ours: Vec<SourceItem>,
        in_azapi: &[SourceItem],
    ) -> StageComparison<'s> {
        let mut result = StageComparison::default();
        let in_azapi: HashMap<_, _> = in_azapi.iter().map(|item| ((&item.slot, &item.detail), item)).collect();
        let hiding: HashSet<_> =
            source.iter().filter(|it| it.hides_extensions).filter_map(|it| it.home.as_ref()).collect();
        let (twins, added) = paired(source, ours);
        for (item, twin) in source.iter().zip(twins) {
            let Some(twin) = twin else {
                self.without_twin(item, &mut result);
                continue;
            };
            if item.is_on && !item.is(ResourceKind::Domain) {
                let in_own_words = in_azapi.get(&(&twin.slot, &twin.detail)).filter(|_| !item.is_in_azurerm_words);
                let sentences = self.differences(item, in_own_words.map_or(&twin, |other| other));
                let home = twin.home.as_deref().unwrap_or(PROJECT);
                result.changes.extend(sentences.into_iter().map(|sentence| change(home, sentence, item)));
            }
            let resource = self.output.resource(&twin.own.symbol).cloned();
            result.pairs.extend(resource.map(|resource| (item, twin, resource)));
        }
        for item in added.iter().filter(|item| item.is_on && item.is_in_azure() && !item.is(ResourceKind::Domain)) {
            let home = item.home.as_deref().unwrap_or(PROJECT);
            let is_extension = item.is(ResourceKind::Role) || item.is(ResourceKind::Lock);
            if is_extension && item.home.as_ref().is_some_and(|home| hiding.contains(home)) {
                continue;
            }
            let sentence = match &item.title {
                Some(title) => format!("The {title} would be added."),
                None => "It would be created, though the source does not create it.".to_owned(),
            };
            result.changes.push(ImportChange { home: home.to_owned(), sentence, origin: None });
        }
        result
    }

    fn without_twin<'s>(&self, item: &'s SourceItem, result: &mut StageComparison<'s>) {
        let is_created = |home: &&String| {
            let project = self.scope.project();
            Owner::parse(home).is_none_or(|owner| !project.place_of(owner).is_existing())
        };
        // A template is deployed into its group, and the README creates that.
        let is_own_group = item.is(ResourceKind::Group) && item.home.as_ref().filter(is_created).is_some();
        // A domain is compared as a setting of its app.
        let is_own_domain = item.is(ResourceKind::Domain) && item.home.is_some();
        if !item.is_on || is_own_domain || (is_own_group && !self.is_terraform) {
            return;
        }
        // What is running keeps its parts, whoever deploys them. A new deployment would lack them.
        let keeps_running = self.adopts && item.title.is_some();
        match item.home.as_ref().filter(is_created) {
            Some(home) if !keeps_running => {
                let subject = item.title.as_ref().map_or("It".to_owned(), |title| format!("The {title}"));
                result.changes.push(change(home, format!("{subject} is not carried."), item));
            }
            Some(_) | None => result.outside.push(item),
        }
    }

    fn differences(&self, source: &SourceItem, ours: &SourceItem) -> Vec<String> {
        let (mut its, mut own) = (source.settings.clone(), ours.settings.clone());
        // azurerm puts an app or a child where its parent is.
        if its.get("location").and(own.get("location")).is_none() {
            [&mut its, &mut own].into_iter().for_each(|settings| settings.remove("location"));
        }
        if source.is_in_azurerm_words && !ours.is_in_azurerm_words {
            own.put_in_azurerm_words(&ours.type_name);
        }
        if self.adopts && source.is_in_azurerm_words {
            for argument in source.own.ignored.iter().chain(&ours.own.ignored) {
                [&mut its, &mut own].into_iter().for_each(|settings| settings.remove(&argument.replace("[0]", "")));
            }
        }
        let mut sentences = source.remarks.clone();
        if let Some(condition) = source.condition.as_ref().filter(|_| ours.condition.is_none()) {
            sentences.push(format!("It is created only if {} holds, and would always be.", code(condition)));
        }
        sentences.extend(differences::between(&its, &own));
        let about = |sentence: String| match &source.title {
            Some(title) => format!("In the {title}: {sentence}"),
            None => sentence,
        };
        sentences.into_iter().map(about).collect()
    }
}

/// The twin of each item of the source, and those of ours that are nobody's twin.
fn paired(source: &[SourceItem], ours: Vec<SourceItem>) -> (Vec<Option<SourceItem>>, Vec<SourceItem>) {
    let mut unclaimed: Vec<Option<SourceItem>> = ours.into_iter().map(Some).collect();
    let mut twins: Vec<Option<SourceItem>> = source.iter().map(|_| None).collect();
    for is_exact in [true, false] {
        let key = |item: &SourceItem| (item.slot.clone(), item.is_on, is_exact.then(|| item.detail.clone()));
        let mut waiting: HashMap<_, VecDeque<usize>> = HashMap::new();
        for (position, item) in unclaimed.iter().enumerate().filter_map(|(at, item)| Some((at, item.as_ref()?))) {
            waiting.entry(key(item)).or_default().push_back(position);
        }
        for (item, twin) in
            source.iter().zip(&mut twins).filter(|(item, twin)| twin.is_none() && !item.slot.contains('#'))
        {
            let Some(candidates) = waiting.get_mut(&key(item)) else { continue };
            let fits = |at: &usize| unclaimed[*at].as_ref().is_some_and(|ours| item.detail.fits(&ours.detail));
            if let Some(at) = candidates.iter().position(fits).and_then(|position| candidates.remove(position)) {
                *twin = unclaimed[at].take();
            }
        }
    }
    (twins, unclaimed.into_iter().flatten().collect())
}

fn change(home: &str, sentence: String, item: &SourceItem) -> ImportChange {
    ImportChange { home: home.to_owned(), sentence, origin: item.own.origin.clone() }
}

impl SourceItem {
    pub fn is(&self, kind: ResourceKind) -> bool {
        self.type_name.eq_ignore_ascii_case(kind.arm_type())
    }

    /// A random value is kept by Terraform's state alone.
    pub fn is_in_azure(&self) -> bool {
        !self.type_name.starts_with("random_")
    }

    pub fn has_unknown_name(&self) -> bool {
        self.name.contains(outline::HOLE)
    }

    /// Whether it has a block that gives this name, which is one of [`BLOCK_NAMES`].
    pub fn has_block_of(&self, name: &str) -> bool {
        self.is_in_azurerm_words && self.settings.get(name.trim_end_matches(".name")).is_some()
    }
}
