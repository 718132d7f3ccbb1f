//! Gathers the blocks of one Terraform configuration, and declares only what they use.

use std::collections::{BTreeSet, HashSet};

use heck::{ToKebabCase, ToSnakeCase};

use super::addresses::{self, address, count};
use super::azapi::SUBSCRIPTION_ID;
use super::hcl::{self, Block};
use super::{adoption, azapi, azurerm, cloudastro, variables};
use crate::inputs::InputType;
use crate::plan::{Expr, Function, Parameter, Plan, Provider, Resource, ResourceId, Term};
use crate::render::File;
use crate::resources::app::HOST;
use crate::resources::workload::IMAGE;
use crate::resources::{Attribute, ResourceKind, ResourceType};
use crate::{Target, order};

pub struct Configuration {
    pub plan: Plan,
    pub target: Target,
    blocks: Vec<(Home, Block)>,
    outputs: Vec<Block>,
    moves: Vec<Block>,
    used: Uses,
}

/// The file in which a block goes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Home {
    Main,
    Workload(usize),
    Service(ResourceId),
    Adoption,
}

impl Home {
    fn of(resource: &Resource) -> Self {
        match (resource.workload, resource.service) {
            (Some(position), _) => Self::Workload(position),
            (None, Some(service)) => Self::Service(service),
            (None, None) => Self::Main,
        }
    }
}

#[derive(Default)]
struct Uses {
    names: HashSet<String>,
    attributes: Vec<(ResourceId, Attribute)>,
    reads_client_config: bool,
}

impl Configuration {
    pub fn new(plan: &Plan, target: Target) -> Self {
        let mut this = Self::unresolved(plan, target, &|_| true);
        this.blocks.extend(adoption::blocks(plan).into_iter().map(|block| (Home::Adoption, block)));
        this.blocks.splice(..0, adoption::import_of_group(plan).map(|block| (Home::Main, block)));
        // azurerm plans the host of a new ingress on a deployed app as null, and an output that read it would fail.
        let built_host = |expr: &Expr| match expr {
            Expr::Attribute(id, HOST) if plan.resources[*id].provider != Provider::Azapi => {
                plan.workloads[plan.resources[*id].workload?].built_host.clone()
            }
            _ => None,
        };
        for output in &mut this.outputs {
            output.for_each_term(&mut |term| *term = term.rewritten(&mut |expr| built_host(expr)));
        }
        this.resolve(&|_| None)
    }

    /// Builds the resources that `is_wanted` chooses. Their terms still hold the plan's own references.
    pub fn unresolved(plan: &Plan, target: Target, is_wanted: &dyn Fn(ResourceId) -> bool) -> Self {
        let mut this = Self {
            plan: plan.clone(),
            target,
            blocks: Vec::new(),
            outputs: plan.outputs.iter().map(|output| variables::output(output, target)).collect(),
            moves: addresses::blocks(plan, target, &|id| is_wanted(id) && plan.resources[id].existing.is_none()),
            used: Uses::default(),
        };
        let subscription =
            Parameter::new(SUBSCRIPTION_ID.to_owned(), InputType::String, "Id of the subscription to deploy into.");
        this.plan.parameters.insert(0, subscription);
        let mut ids: Vec<_> =
            (0..plan.resources.len()).filter(|id| is_wanted(*id) && plan.resources[*id].existing.is_none()).collect();
        order::sort_by_key(&mut ids, |id| plan.resources[*id].kind);
        let mut has_key_lookup = HashSet::new();
        for id in ids {
            let home = Home::of(&plan.resources[id]);
            this.blocks.push((home, this.build(id)));
            for (owner, lookup) in azapi::key_lookups(plan, &plan.resources[id]) {
                if has_key_lookup.insert(owner) {
                    this.blocks.push((plan.resources[owner].service.map_or(home, Home::Service), lookup));
                }
            }
        }
        this
    }

    fn build(&self, id: ResourceId) -> Block {
        let resource = &self.plan.resources[id];
        let (kind, labels) = addresses::header(resource);
        let mut block = Block { kind: kind.to_owned(), labels, field: resource.field.clone(), ..Block::default() };
        block.leading.extend(resource.when.as_ref().map(count));
        block.comment = resource.comment.map(String::from);
        if resource.provider == Provider::Azapi {
            azapi::fill(&self.plan, self.target, id, &mut block);
        } else if resource.provider == Provider::Random {
            for (name, value) in resource.body.entries() {
                block.set(name.as_text().unwrap_or_default(), value.clone());
            }
        } else if resource.existing.is_some() {
            azurerm::fill_lookup(&self.plan, resource, &mut block);
        } else {
            azurerm::fill_resource(&self.plan, resource, &mut block);
        }
        if resource.provider == Provider::CloudAstro {
            let timeouts = resource.workload.map_or(&[][..], |it| &self.plan.workloads[it].timeouts);
            cloudastro::convert(resource, timeouts, &mut block);
        } else if resource.kind.is_workload() && resource.existing.is_none() {
            self.add_workload_settings(resource, &mut block);
        }
        if self.plan.pipeline.is_some() && resource.is_role_of_deployer() {
            block.ignore_changes(
                &["principal_id"],
                "A plan runs as another identity, which must not take this role over.",
            );
        }
        if self.plan.keeps_tags_of(resource) {
            block.ignore_changes(&["tags"], "Tags are set once.");
        }
        if let Some(adopted) = resource.adopted.as_ref().filter(|adopted| !adopted.ignored.is_empty()) {
            let ignored: Vec<&str> = adopted.ignored.iter().map(String::as_str).collect();
            block.ignore_changes(&ignored, "It was adopted with these as they are.");
        }
        if resource.is_protected {
            block
                .lifecycle("It holds data. `protect: false` lifts the guard.")
                .set("prevent_destroy", Term::from(true));
        }
        let waits_for: Vec<_> =
            resource.depends_on.iter().map(|id| Term::name(address(&self.plan.resources[*id]))).collect();
        if !waits_for.is_empty() {
            block.trailing.push(("depends_on".to_owned(), Term::list(waits_for)));
        }
        block
    }

    fn add_workload_settings(&self, resource: &Resource, block: &mut Block) {
        let Some(workload) = resource.workload.map(|position| &self.plan.workloads[position]) else { return };
        if !workload.timeouts.is_empty() {
            let arguments = workload.timeouts.iter().map(|(key, value)| ((*key).to_owned(), value.clone())).collect();
            block.blocks.push(Block { arguments, ..Block::new("timeouts", &[]) });
        }
        if workload.has_foreign_image {
            let image = match resource.provider {
                Provider::Azapi => format!("body.{}", IMAGE.arm),
                _ => IMAGE.azurerm.to_owned(),
            };
            block.ignore_changes(&[&image], "The image is deployed separately.");
        }
    }

    fn for_each_term(&mut self, visit: &mut dyn FnMut(&mut Term)) {
        let blocks = self.blocks.iter_mut().map(|(_, block)| block).chain(&mut self.outputs);
        blocks.for_each(|block| block.for_each_term(visit));
    }

    /// Adds the look-ups and locals that the blocks turn out to need, and puts HCL in place of every reference.
    ///
    /// Each expression for which `stand_in` has an answer becomes that variable.
    pub fn resolve(mut self, stand_in: &dyn Fn(&Expr) -> Option<Parameter>) -> Self {
        let mut added = Vec::new();
        let mut pending = Vec::new();
        self.for_each_term(&mut |term| pending.extend(references_after(stand_in, term, &mut added)));
        let mut lookups = Vec::new();
        while let Some(reference) = pending.pop() {
            match reference {
                Expr::Input(name) => {
                    self.used.names.insert(name);
                }
                Expr::Local(name) if self.used.names.insert(name.clone()) => {
                    let locals = self.plan.locals.iter_mut().filter(|local| local.name == name);
                    pending.extend(locals.flat_map(|local| references_after(stand_in, &mut local.value, &mut added)));
                }
                Expr::Attribute(id, attribute) if !self.used.attributes.contains(&(id, attribute)) => {
                    let is_first_use = self.used.attributes.iter().all(|(used, _)| *used != id);
                    self.used.attributes.push((id, attribute));
                    if is_first_use && self.plan.resources[id].existing.is_some() {
                        let mut block = self.build(id);
                        block.for_each_term(&mut |term| pending.extend(references_after(stand_in, term, &mut added)));
                        lookups.push((id, block));
                    }
                }
                Expr::Function(Function::TenantId | Function::SubscriptionId | Function::DeployerId, _) => {
                    self.used.reads_client_config = true;
                }
                _ => {}
            }
        }
        for parameter in added {
            if self.plan.parameter(&parameter.name).is_none() {
                self.plan.parameters.push(parameter);
            }
        }
        order::sort_by_key(&mut lookups, |(id, _)| *id);
        let mut front = self.client_config().into_iter().map(|block| (Home::Main, block)).collect::<Vec<_>>();
        front.extend(lookups.into_iter().map(|(id, block)| (Home::of(&self.plan.resources[id]), block)));
        front.extend(self.locals());
        let mut blocks = front;
        blocks.append(&mut self.blocks);
        let mut outputs = std::mem::take(&mut self.outputs);
        for block in blocks.iter_mut().map(|(_, block)| block).chain(&mut outputs) {
            azapi::export_values(&self.plan, &self.used.attributes, block);
            block.for_each_term(&mut |term| {
                // A line that only names another resource comes from that resource.
                if let (Expr::Attribute(id, _), None) = (&term.expr, &term.field) {
                    term.field.clone_from(&self.plan.resources[*id].field);
                }
                if !term.is_scalar_literal() {
                    *term = term.rewritten(&mut |expr| self.syntax(expr));
                }
            });
        }
        Self { blocks, outputs, ..self }
    }

    fn client_config(&self) -> Option<Block> {
        self.used.reads_client_config.then(|| Block::new("data", &[self.client_config_type(), "current"]))
    }

    fn client_config_type(&self) -> &'static str {
        if self.target == Target::Azapi { "azapi_client_config" } else { "azurerm_client_config" }
    }

    fn locals(&self) -> Vec<(Home, Block)> {
        let mut used: Vec<_> = self.plan.locals.iter().filter(|local| self.used.names.contains(&local.name)).collect();
        order::sort_by_key(&mut used, |local| local.workload);
        let block = |group: &[&crate::plan::Local]| {
            let arguments = group.iter().map(|local| (local.name.to_snake_case(), local.value.clone())).collect();
            (group[0].workload.map_or(Home::Main, Home::Workload), Block { arguments, ..Block::new("locals", &[]) })
        };
        used.chunk_by(|a, b| a.workload == b.workload).map(block).collect()
    }

    fn syntax(&self, expr: &Expr) -> Option<Term> {
        Some(match expr {
            Expr::Input(name) => match self.plan.parameter(name).and_then(|it| it.reference.as_ref()) {
                Some(reference) => Term::name(reference),
                None => Term::name(format!("var.{}", name.to_snake_case())),
            },
            Expr::Local(name) => Term::name(format!("local.{}", name.to_snake_case())),
            Expr::Attribute(id, attribute) => Term::name(self.attribute_name(*id, *attribute)),
            Expr::Function(function, arguments) => match function {
                Function::ToText => Term::call("tostring", &arguments[..]),
                Function::ToInteger | Function::ToDecimal => Term::call("tonumber", &arguments[..]),
                Function::ToBoolean => Term::call("tobool", &arguments[..]),
                Function::DecimalInput | Function::RoleDefinition => arguments[0].clone(),
                Function::Merge => Term::call("merge", &arguments[..]),
                Function::Piece(index) => {
                    Term::call("split", [arguments[1].clone(), arguments[0].clone()]).access(format!("[{index}]"))
                }
                Function::StableGuid => {
                    let parts: Vec<_> =
                        arguments.iter().flat_map(|argument| ["|".into(), argument.clone()]).skip(1).collect();
                    Term::call("uuidv5", ["url".into(), Term::join(parts)])
                }
                Function::TenantId => Term::name(format!("data.{}.current.tenant_id", self.client_config_type())),
                Function::SubscriptionId => {
                    Term::name(format!("data.{}.current.subscription_id", self.client_config_type()))
                }
                Function::DeployerId => Term::name(format!("data.{}.current.object_id", self.client_config_type())),
                Function::Cloud(address) => address.public.into(),
                Function::FromBase64 => Term::call("base64decode", &arguments[..]),
                Function::StartsWith => Term::call("startswith", &arguments[..]),
                Function::Replace => Term::call("replace", &arguments[..]),
                // `urlencode` writes a space as it would stand in a query.
                Function::UrlEscape => {
                    Term::call("replace", [Term::call("urlencode", &arguments[..]), "+".into(), "%20".into()])
                }
            },
            _ => return None,
        })
    }

    fn attribute_name(&self, id: ResourceId, attribute: Attribute) -> String {
        let resource = &self.plan.resources[id];
        let instance = addresses::instance(resource);
        if resource.provider == Provider::Azapi {
            return azapi::attribute(resource, &instance, attribute);
        }
        let output = match resource.kind {
            _ if resource.provider != Provider::CloudAstro => "",
            ResourceKind::App => ".container_app[0]",
            _ => ".container_job[0]",
        };
        format!("{instance}{output}.{}", attribute.azurerm)
    }

    pub fn variables(&self) -> impl Iterator<Item = &Parameter> {
        self.plan.parameters.iter().filter(|it| self.used.names.contains(&it.name) && it.reference.is_none())
    }

    pub fn has_provider(&self, provider: &str) -> bool {
        self.blocks.iter().any(|(_, block)| match block.kind.as_str() {
            "module" => provider == "azurerm",
            _ => block.labels.first().is_some_and(|kind| kind.starts_with(provider)),
        })
    }

    /// Each provider has an upper bound, because azd upgrades them on every run.
    pub fn versions(&self) -> Block {
        let needs_version_4 = self.created_by_azurerm().any(|declaration| declaration.needs_azurerm_4);
        let range = if needs_version_4 { "~> 4.74" } else { ">= 4.74, < 6.0" };
        let (terraform, azurerm) = match self.target {
            Target::CloudAstro => (">= 1.15", "~> 4.77"),
            // `sensitive_body` is a write-only argument.
            _ if self.has_provider("azapi") => (">= 1.11", range),
            // `removed` and a loop of imports came with that version.
            _ if !self.blocks_of(Home::Adoption).is_empty() => (">= 1.7", range),
            // Before that, an import's id had to be written out.
            _ if self.plan.pipeline.is_some() => (">= 1.6", range),
            _ => (">= 1.5", range),
        };
        // That version has the last fix to moving from azurerm.
        let moves_to_azapi = self.plan.resources.iter().any(|it| addresses::has_left_azurerm(it, self.target));
        let azapi = if moves_to_azapi { "~> 2.12" } else { "~> 2.11" };
        let mut providers = Block::new("required_providers", &[]);
        let sources = [
            ("azurerm", "hashicorp/azurerm", azurerm),
            ("azapi", "Azure/azapi", azapi),
            ("random", "hashicorp/random", "~> 3.6"),
        ];
        for (name, source, version) in sources {
            providers.set(
                name,
                self.has_provider(name).then(|| Term::object([("source", source.into()), ("version", version.into())])),
            );
        }
        let mut block = Block::new("terraform", &[]).with("required_version", Term::text(terraform));
        block.blocks.extend([providers].into_iter().chain(adoption::backend(&self.plan)));
        block
    }

    fn created_by_azurerm(&self) -> impl Iterator<Item = &'static ResourceType> {
        let created = self.plan.created().filter(|it| it.provider == Provider::Azurerm);
        created.map(|resource| resource.kind.declaration())
    }

    fn features(&self) -> Block {
        let switched_off: BTreeSet<_> = self.created_by_azurerm().filter_map(|it| it.azurerm_feature_off).collect();
        let mut features = Block::new("features", &[]);
        for (block, feature) in switched_off {
            features.nested(block).set(feature, Term::from(false));
        }
        features
    }

    pub fn providers(&self) -> Vec<Block> {
        let unregistered = self.plan.namespaces_to_register().into_iter();
        let azurerm = Block::new("provider", &["azurerm"])
            .with("resource_providers_to_register", Term::list(unregistered.map(Term::text).collect::<Vec<_>>()))
            .with_block(self.features());
        let azapi = Block {
            comment: Some("By default, azapi deploys nothing when a setting is only removed.".to_owned()),
            ..Block::new("provider", &["azapi"]).with("ignore_no_op_changes", Term::from(false))
        };
        [azurerm, azapi].into_iter().filter(|block| self.has_provider(&block.labels[0])).collect()
    }

    fn blocks_of(&self, home: Home) -> Vec<&Block> {
        self.blocks.iter().filter(|(own, _)| *own == home).map(|(_, block)| block).collect()
    }

    fn file_name(&self, position: usize) -> String {
        let workload = &self.plan.workloads[position];
        format!("{}-{}.tf", self.plan.resources[workload.resource].kind.noun(), workload.file)
    }

    pub fn files(&self) -> Vec<File> {
        let mut files: Vec<_> =
            (0..self.plan.workloads.len()).map(|it| (self.file_name(it), self.blocks_of(Home::Workload(it)))).collect();
        for (id, service) in self.plan.resources.iter().enumerate().filter(|(id, it)| it.service == Some(*id)) {
            files.push((format!("service-{}.tf", service.symbol.to_kebab_case()), self.blocks_of(Home::Service(id))));
        }
        let providers = if self.target == Target::TerraformModule { Vec::new() } else { self.providers() };
        let (variables, versions): (Vec<_>, _) =
            (self.variables().map(variables::declaration).collect(), self.versions());
        let shared = [
            ("main.tf", self.blocks_of(Home::Main)),
            ("variables.tf", variables.iter().collect()),
            ("outputs.tf", self.outputs.iter().collect()),
            ("stowplan-moved.tf", self.moves.iter().collect()),
            ("stowplan-adopt.tf", self.blocks_of(Home::Adoption)),
            ("providers.tf", providers.iter().collect()),
            ("versions.tf", vec![&versions]),
        ];
        files.extend(shared.map(|(path, blocks)| (path.to_owned(), blocks)));
        files
            .into_iter()
            .filter(|(_, blocks)| !blocks.is_empty())
            .map(|(path, blocks)| hcl::file(&path, blocks))
            .collect()
    }

    pub fn single_file(&self, position: usize) -> File {
        let versions = self.has_provider("azapi").then(|| self.versions());
        let provider = self.providers().into_iter().filter(|block| block.labels[0] == "azapi");
        let mut blocks: Vec<_> =
            versions.into_iter().chain(provider).chain(self.variables().map(variables::declaration)).collect();
        blocks.extend(self.blocks.iter().map(|(_, block)| block).chain(&self.outputs).chain(&self.moves).cloned());
        hcl::file(&self.file_name(position), &blocks)
    }
}

/// What a term refers to, once its stand-ins have been put in and noted in `added`.
fn references_after(
    stand_in: &dyn Fn(&Expr) -> Option<Parameter>,
    term: &mut Term,
    added: &mut Vec<Parameter>,
) -> Vec<Expr> {
    let found = references(term);
    if found.iter().all(|expr| stand_in(expr).is_none()) {
        return found;
    }
    *term = term.rewritten(&mut |expr| Some(Term::input(&added.push_mut(stand_in(expr)?).name)));
    references(term)
}

fn references(term: &Term) -> Vec<Expr> {
    let mut found = Vec::new();
    term.visit(&mut |expr| {
        let is_reference = matches!(
            expr,
            Expr::Input(_)
                | Expr::Local(_)
                | Expr::Attribute(..)
                | Expr::Function(Function::TenantId | Function::SubscriptionId | Function::DeployerId, _)
        );
        if is_reference {
            found.push(expr.clone());
        }
    });
    found
}
