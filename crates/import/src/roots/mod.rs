//! Finds what can be deployed among a set of files, and the values files that go with each.

mod values_files;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use stowplan_core::document::{self, Node};
use stowplan_core::rules::sources::LEFT_BEHIND;
use stowplan_core::{Finding, ReadError, Severity, Target};
use values_files::ValuesFile;

use crate::evaluate::{Env, Evaluator, Values};
use crate::files::Loader;
use crate::paths::{folder_of, name_of, resolve, stem};
use crate::syntax::{Language, SourceParameter, Symbol, Unit, arm, bicep, terraform};
use crate::value::Val;
use crate::{az, compose, placeholders};

#[derive(Clone)]
pub struct Root {
    /// A folder for Terraform, and otherwise a file.
    pub path: String,
    pub content: Content,
    defaults: HashMap<String, Val>,
    stages: BTreeMap<String, HashMap<String, Val>>,
}

#[derive(Clone)]
pub enum Content {
    Definition(Node),
    Unit(Rc<Unit>),
    Resources(Vec<Node>),
    Compose(Node),
}

#[derive(Default)]
pub struct Found {
    pub roots: Vec<Root>,
    /// The `source` of each service in an `azure.yaml`.
    pub services: Val,
    /// Each `azure.yaml`, by its path.
    pub azd_files: Vec<(String, Node)>,
    /// The paths of the values files that belong to a root.
    pub values_files: Vec<String>,
    /// The paths of the `.tf.json` files, which are not read.
    pub terraform_json: Vec<String>,
    /// What else is not read.
    pub findings: Vec<Finding>,
    /// How the files that are read were taken.
    pub notes: Vec<Finding>,
}

impl Root {
    fn new(path: &str, content: Content) -> Self {
        Self { path: path.to_owned(), content, defaults: HashMap::new(), stages: BTreeMap::new() }
    }

    /// One template or folder with one values file, whatever their names suggest.
    pub fn with_values(loader: &Loader, language: Language, path: &str, values: &str) -> Result<Self, ReadError> {
        let unit = loader.module(language, path)?.ok_or_else(|| ReadError::in_file(path, "There is no such file."))?;
        let mut finder = Finder { loader, found: Found::default(), values_files: Vec::new(), is_alone: true };
        if loader.text(values)?.is_some() {
            finder.take(values)?;
        }
        let defaults = finder.values_files.into_iter().flat_map(|file| file.values).collect();
        Ok(Self { defaults, ..Self::new(path, Content::Unit(unit)) })
    }

    pub fn parameters(&self) -> Vec<&SourceParameter> {
        let Content::Unit(unit) = &self.content else { return Vec::new() };
        let mut parameters = Vec::new();
        for symbol in unit.symbols.values() {
            if let Symbol::Parameter(parameter) = symbol {
                parameters.push(parameter);
            }
        }
        parameters.sort_by_key(|parameter| &parameter.name);
        parameters
    }

    pub fn has_value_for(&self, variable: &str) -> bool {
        self.defaults.contains_key(&variable.to_lowercase())
    }

    /// Gives a variable a value that beats every file's. Says whether the root has that variable.
    pub fn set(&mut self, variable: &str, text: &str) -> Result<bool, ReadError> {
        let parameters = self.parameters();
        let Some(parameter) = parameters.iter().find(|it| it.name.eq_ignore_ascii_case(variable)) else {
            return Ok(false);
        };
        let refusal =
            || ReadError::in_file(&self.path, format!("The value for `{variable}` cannot be read as its type."));
        let value = values_files::typed(parameter, text).ok_or_else(refusal)?;
        for stage in self.stages.values_mut() {
            stage.remove(&variable.to_lowercase());
        }
        self.defaults.insert(variable.to_lowercase(), value);
        Ok(true)
    }

    /// Adds a stage in which a variable has the name of the stage as its value.
    pub fn add_stage_for(&mut self, variable: &str, stage: &str) {
        self.stages.insert(stage.to_owned(), HashMap::from([(variable.to_lowercase(), stage.into())]));
    }

    pub fn stages(&self) -> impl Iterator<Item = &String> {
        self.stages.keys()
    }

    pub fn keep_first_stage(&mut self) {
        self.stages = self.stages.pop_first().into_iter().collect();
    }

    /// What one of its files is called.
    pub fn noun(&self) -> &'static str {
        match &self.content {
            Content::Definition(_) => "definition",
            Content::Resources(_) => "az YAML file",
            Content::Compose(_) => "Compose file",
            Content::Unit(unit) => match unit.language {
                Language::Terraform => "Terraform file",
                Language::Bicep => "Bicep file",
                Language::Arm => "ARM template",
            },
        }
    }

    /// The target whose own limits the files are held to.
    pub fn target(&self) -> Option<Target> {
        let Content::Unit(unit) = &self.content else { return None };
        Some(match unit.language {
            Language::Terraform => Target::Terraform,
            Language::Bicep => Target::Bicep,
            Language::Arm => Target::Arm,
        })
    }

    /// Gives the place in which the root's own expressions are evaluated, if it has any.
    ///
    /// `tried` are variables that have another value for once.
    pub fn add_to(&self, evaluator: &mut Evaluator, stage: Option<&str>, tried: &[(String, Val)]) -> Option<Env> {
        match &self.content {
            Content::Unit(unit) => {
                let mut stage = stage.and_then(|stage| self.stages.get(stage)).cloned().unwrap_or_default();
                stage.extend(tried.iter().map(|(name, value)| (name.to_lowercase(), value.clone())));
                let unknown = self.stages.values().flatten().filter(|(_, value)| value.is_unknown());
                let unknown_in_some_stage = unknown.map(|(name, _)| name.clone()).collect();
                let values = Values { defaults: self.defaults.clone(), stage, unknown_in_some_stage };
                return Some(evaluator.add_root(&self.path, unit.clone(), values));
            }
            Content::Resources(nodes) => nodes.iter().for_each(|node| az::add(evaluator, node, stem(&self.path))),
            Content::Compose(document) => compose::add(evaluator, document),
            Content::Definition(_) => {}
        }
        None
    }
}

pub fn find(loader: &Loader, paths: &[String]) -> Result<Found, ReadError> {
    let mut finder = Finder { loader, found: Found::default(), values_files: Vec::new(), is_alone: paths.len() == 1 };
    let mut folders: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    finder.found.terraform_json = paths.iter().filter(|path| path.ends_with(".tf.json")).cloned().collect();
    for path in paths {
        if path.to_lowercase().ends_with(".tf") {
            folders.entry(folder_of(path)).or_default().push(path.clone());
        } else {
            let result = finder.take(path);
            finder.tolerate(result, std::slice::from_ref(path))?;
        }
    }
    for (folder, mut files) in folders {
        files.sort();
        let name = if folder.is_empty() { "." } else { folder };
        let result = loader
            .terraform(folder, &files)
            .map(|unit| finder.found.roots.extend(unit.map(|it| Root::new(name, Content::Unit(it)))));
        finder.tolerate(result, &files)?;
    }
    finder.finish()
}

struct Finder<'f> {
    loader: &'f Loader<'f>,
    found: Found,
    values_files: Vec<ValuesFile>,
    is_alone: bool,
}

impl Finder<'_> {
    /// A broken file stops the import only if it may hold something that is wanted.
    fn tolerate(&mut self, result: Result<(), ReadError>, paths: &[String]) -> Result<(), ReadError> {
        let Err(error) = result else { return Ok(()) };
        let is_wanted = |path: &String| {
            let text = self.loader.text(path).ok().flatten().unwrap_or_default().to_lowercase();
            let is_data = path.ends_with("json") || path.ends_with("yaml") || path.ends_with("yml");
            let marks: &[&str] =
                if is_data { &["stowplan:", "\"stowplan\""] } else { &["container_app", "microsoft.app/"] };
            marks.iter().any(|mark| text.contains(mark)) || stem(path) == "stowplan" || text.is_empty() && !is_data
        };
        if self.is_alone || self.loader.is_over_limit() || paths.iter().any(is_wanted) {
            return Err(error);
        }
        let text = self.loader.text(&error.file).ok().flatten().unwrap_or_default().to_lowercase();
        let is_related = ["microsoft.app/", "environmentid", "activerevisionsmode", "deploymentparameters"]
            .iter()
            .any(|mark| text.contains(mark));
        if is_related || stem(&error.file) == "azure" || !error.file.contains(".y") && !error.file.ends_with("json") {
            let message = format!("This file is not read. {}", error.message);
            let mut finding = LEFT_BEHIND.finding(Some(&error.origin()), message);
            finding.severity = Severity::Warning;
            self.found.findings.push(finding);
        }
        Ok(())
    }

    fn take(&mut self, path: &str) -> Result<(), ReadError> {
        let text = self.loader.text(path)?.ok_or_else(|| ReadError::in_file(path, "There is no such file."))?;
        let mut evaluator = Evaluator::new(self.loader);
        let mut add_values = |using, values| self.values_files.push(ValuesFile::new(path, using, values));
        match path.rsplit('.').next().unwrap_or_default().to_lowercase().as_str() {
            "bicep" => self
                .found
                .roots
                .extend(self.loader.module(Language::Bicep, path)?.map(|unit| Root::new(path, Content::Unit(unit)))),
            "bicepparam" => {
                let (unit, using) = bicep::parse(path, &text)?;
                add_values(using.map(|using| resolve(folder_of(path), &using)), evaluator.assignments(unit));
            }
            "tfvars" => {
                let env = evaluator.add_root(path, Rc::new(Unit::new(Language::Terraform, "")), Values::default());
                add_values(None, by_name(&evaluator.eval(&terraform::parse_values(path, &text)?, &env), Val::clone));
            }
            _ => self.take_data(path, &text)?,
        }
        evaluator.failure.map_or(Ok(()), Err)
    }

    fn take_data(&mut self, path: &str, text: &str) -> Result<(), ReadError> {
        let is_json = path.to_lowercase().contains(".json");
        let documents = match is_json {
            true => vec![arm::read_json(path, text)?],
            false => document::read_all(path, text).or_else(|error| {
                let templated = document::read_all(path, &placeholders::without_braces(text)).ok();
                templated.filter(|documents| documents.iter().any(|it| !az::resources(it).is_empty())).ok_or(error)
            })?,
        };
        let Some(first) = documents.first() else {
            return if self.is_alone { Err(ReadError::in_file(path, "The file is empty.")) } else { Ok(()) };
        };
        let resources: Vec<_> = documents.iter().flat_map(az::resources).cloned().collect();
        let has_own_keys = ["apps", "jobs"].iter().any(|key| {
            first.get(key).is_some_and(|it| it.entries().iter().any(|(_, it)| it.get("template").is_some()))
        });
        let content = if first.get("stowplan").is_some_and(|format| !format.is_map())
            || has_own_keys
            || stem(path) == "stowplan" && !path.contains("policy") && !path.contains("schema")
        {
            // A second reading refuses what was let through for az's files: placeholders, and further documents.
            let is_plain = is_json || documents.len() == 1 && resources.is_empty();
            Content::Definition(if is_plain { first.clone() } else { document::read(path, text)? })
        } else if arm::is_template(first) {
            Content::Unit(
                self.loader.module(Language::Arm, path)?.unwrap_or_else(|| Rc::new(Unit::new(Language::Arm, ""))),
            )
        } else if !resources.is_empty() {
            Content::Resources(resources)
        } else if compose::is_compose(first) {
            Content::Compose(first.clone())
        } else {
            if stem(path) == "azure" && first.get("services").is_some() {
                self.found.azd_files.push((path.to_owned(), first.clone()));
            }
            self.take_other_data(path, &Val::from(first));
            return Ok(());
        };
        self.found.roots.push(Root::new(path, content));
        Ok(())
    }

    fn take_other_data(&mut self, path: &str, data: &Val) {
        let values = if path.ends_with(".tfvars.json") {
            by_name(data, |value| value.clone())
        } else if data
            .read("parameters")
            .entries()
            .iter()
            .any(|(_, it)| it.get("value").or(it.get("reference")).is_some())
        {
            by_name(&data.read("parameters"), |entry| {
                entry.get("value").cloned().unwrap_or_else(|| Val::opaque("a Key Vault reference", ""))
            })
        } else if name_of(path).contains("compose") && data.read("services").is_map() {
            let message =
                "This file amends another Compose file, and is not read. Import what `docker compose config` prints.";
            return self.found.findings.push(LEFT_BEHIND.finding(data.origin.as_ref(), message));
        } else {
            let source = |service: &Val| {
                Val::object([
                    ("project", service.read("project")),
                    ("dockerfile", service.read("docker.path")),
                    ("context", service.read("docker.context")),
                    ("remoteBuild", service.read("docker.remoteBuild").or(false.into())),
                ])
            };
            let built = data
                .read("services")
                .entries()
                .iter()
                .filter(|(_, it)| it.get("project").is_some())
                .map(|(name, it)| (name.clone(), source(it)))
                .collect::<Vec<_>>();
            if stem(path) == "azure" && !built.is_empty() {
                self.found.services = Val::map(built);
            }
            return;
        };
        self.values_files.push(ValuesFile::new(path, None, values));
    }

    fn finish(mut self) -> Result<Found, ReadError> {
        for path in self.values_files.iter().filter_map(|file| file.using.as_ref()) {
            if self.found.roots.iter().all(|root| root.path != *path) {
                self.found.roots.extend(
                    self.loader.module(Language::Bicep, path)?.map(|unit| Root::new(path, Content::Unit(unit))),
                );
            }
        }
        let mut called = HashSet::new();
        for root in &self.found.roots {
            let Content::Unit(unit) = &root.content else { continue };
            called.extend(
                unit.module_sources()
                    .map(|source| resolve(&unit.folder, source))
                    .map(|it| if it.is_empty() { ".".to_owned() } else { it }),
            );
            // A template beside a Bicep file of the same name was compiled from it.
            called.extend(root.path.strip_suffix(".bicep").map(|stem| format!("{stem}.json")));
        }
        // If every unit is called, they call each other, and evaluating one reports that.
        if self.found.roots.iter().any(|root| !called.contains(&root.path)) {
            self.found.roots.retain(|root| !called.contains(&root.path));
        }
        values_files::attach(&mut self.found, self.values_files);
        Ok(self.found)
    }
}

fn by_name(map: &Val, value: impl Fn(&Val) -> Val) -> HashMap<String, Val> {
    map.entries().iter().filter_map(|(key, entry)| Some((key.text()?.to_lowercase(), value(entry)))).collect()
}
