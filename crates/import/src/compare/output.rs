//! What a definition deploys, read from its own output by the evaluator that has read the source.

use std::collections::{BTreeMap, HashMap};

use stowplan_core::document::Node;
use stowplan_core::lower::lower;
use stowplan_core::plan::{Plan, Resource};
use stowplan_core::render::{addresses, preview};
use stowplan_core::resources::{Owner, ResourceKind};
use stowplan_core::{ReadError, Target};

use super::items::{Inventory, SourceItem};
use crate::evaluate::{AMBIENT_GROUP, Evaluator};
use crate::files::Loader;
use crate::graph::SourceGraph;
use crate::roots::Root;
use crate::syntax::Language;
use crate::value::Val;

pub struct RenderedOutput<'d> {
    document: &'d Node,
    target: Target,
    plan: Plan,
    files: BTreeMap<String, String>,
    /// Each resource of the plan, by what the files call it.
    by_symbol: HashMap<String, usize>,
}

impl<'d> RenderedOutput<'d> {
    pub fn new(document: &'d Node, target: Target) -> Self {
        let plan = lower(document, target);
        let symbol = |resource: &Resource| {
            if target.is_terraform() { addresses::address(resource) } else { resource.symbol.clone() }
        };
        let by_symbol = plan.resources.iter().enumerate().map(|(id, resource)| (symbol(resource), id)).collect();
        let files = preview(document, target).into_iter().map(|file| (file.path, file.text)).collect();
        Self { document, target, plan, files, by_symbol }
    }

    /// The items of each of these stages.
    pub fn items(&self, stages: &[Option<&str>], adopts: bool) -> Result<Vec<Vec<SourceItem>>, ReadError> {
        let loader = Loader::without_limits(&self.files);
        stages.iter().map(|stage| self.items_in(&loader, *stage, adopts)).collect()
    }

    fn items_in(&self, loader: &Loader, stage: Option<&str>, adopts: bool) -> Result<Vec<SourceItem>, ReadError> {
        let name = stage.unwrap_or("main");
        let root = match self.target.is_terraform() {
            true => Root::with_values(loader, Language::Terraform, "", &format!("{name}.tfvars"))?,
            false => Root::with_values(loader, Language::Bicep, "main.bicep", &format!("{name}.bicepparam"))?,
        };
        let mut evaluator = Evaluator::new(loader);
        root.add_to(&mut evaluator, None, &[]);
        let mut owners = HashMap::from([(AMBIENT_GROUP, "resourceGroup".to_owned())]);
        for id in 0..evaluator.instances.len() {
            let Some(resource) = self.resource(evaluator.symbol_of(id)) else { continue };
            let owner = resource.field.as_ref().and_then(Owner::at);
            // A subnet or a firewall rule has the field of what holds it.
            if let Some(owner) = owner.filter(|_| resource.anchor.is_none() && resource.kind != ResourceKind::Password)
            {
                owners.insert(id, owner.to_string());
            }
        }
        let mut graph = SourceGraph::new(&mut evaluator, Val::default());
        let mut items = Inventory::new(&mut graph, &owners, self.document, adopts).items();
        for item in &mut items {
            let field = self.resource(&item.own.symbol).and_then(|resource| resource.field.as_ref());
            let home = field.and_then(|field| field.ancestors().find_map(Owner::at));
            item.home = home.map(|owner| owner.to_string()).or(item.home.take());
        }
        evaluator.failure.map_or(Ok(items), Err)
    }

    pub fn resource(&self, symbol: &str) -> Option<&Resource> {
        self.by_symbol.get(symbol).map(|id| &self.plan.resources[*id])
    }
}
