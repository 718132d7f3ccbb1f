//! Gives each values file to a root and a stage, and says so where one is not used or is used with another.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use stowplan_core::document::{self, Node, Origin};
use stowplan_core::inputs::input_key;
use stowplan_core::reference::is_key;
use stowplan_core::rules::sources::LEFT_BEHIND;
use stowplan_core::words::series;

use super::{Content, Found, Root};
use crate::evaluate::{Evaluator, Values};
use crate::files::Loader;
use crate::paths::{folder_of, name_of, resolve, stem};
use crate::placeholders;
use crate::syntax::{Language, SourceParameter, Unit, terraform};
use crate::value::Val;

/// The words of a file's name that say nothing of a stage.
const NOISE: &str = "json tfvars bicepparam parameters params main terraform azuredeploy auto variables vars values";
/// Such a file is passed along with that of a stage.
const FOR_ALL_STAGES: [&str; 5] = ["common", "shared", "global", "base", "defaults"];

/// A values file, and the template that it names.
pub struct ValuesFile {
    path: String,
    pub using: Option<String>,
    pub values: HashMap<String, Val>,
}

impl ValuesFile {
    pub fn new(path: &str, using: Option<String>, values: HashMap<String, Val>) -> Self {
        let given = |(name, value): (String, Val)| {
            let from_azd = value.text().and_then(|text| Some(text.strip_prefix("${")?.strip_suffix('}')?.to_owned()));
            let value = match from_azd.as_ref().filter(|it| path.ends_with("json") && !it.contains(['{', '}'])) {
                // Where azd's environment lacks the variable, its fallback applies, or else the template's default.
                Some(variable) => {
                    let (_, fallback) = variable.split_once('=').filter(|(_, it)| !it.is_empty())?;
                    Val::from(&Node::plain(fallback)).at(&value.origin)
                }
                None => value.with_scalars("", &mut |_, it| placeholders::as_unknown(it, path)),
            };
            Some((name, value))
        };
        Self { path: path.to_owned(), using, values: values.into_iter().filter_map(given).collect() }
    }

    fn is_terraform(&self) -> bool {
        self.path.contains(".tfvars")
    }

    /// Its place among the files that Terraform loads by itself. A later one wins.
    fn loading_order(&self) -> (u8, &str) {
        let rank = match name_of(&self.path) {
            "terraform.tfvars" => 0,
            "terraform.tfvars.json" => 1,
            name if name.contains(".auto.") => 2,
            _ if FOR_ALL_STAGES.iter().any(|word| stem(&self.path).contains(word)) => 3,
            _ => 4,
        };
        (rank, &self.path)
    }

    fn start(&self) -> Origin {
        Origin { file: self.path.as_str().into(), line: 1, column: 1 }
    }
}

pub fn attach(found: &mut Found, mut files: Vec<ValuesFile>) {
    files.sort_by(|a, b| a.loading_order().cmp(&b.loading_order()));
    let mut by_root: BTreeMap<usize, Vec<ValuesFile>> = BTreeMap::new();
    let has_units = found.roots.iter().any(|root| matches!(root.content, Content::Unit(_)));
    for file in files {
        let is_sample = ["example", "sample", "template"].iter().any(|word| name_of(&file.path).contains(word));
        let reason = match best_root(&found.roots, &file) {
            Some(root) if !is_sample || stem(&file.path) == stem(&found.roots[root].path) => {
                by_root.entry(root).or_default().push(file);
                continue;
            }
            Some(_) => "its name says that it is a sample",
            None if has_units => "no root has its variables",
            None => continue,
        };
        let message = format!("This values file is not used, because {reason}.");
        found.findings.push(LEFT_BEHIND.finding(Some(&file.start()), message));
    }
    for (root, files) in by_root {
        give(found, root, files);
    }
}

/// The root that the file names, or else the nearest that has its variables.
fn best_root(roots: &[Root], file: &ValuesFile) -> Option<usize> {
    let fit = |root: &Root| {
        let Content::Unit(unit) = &root.content else { return None };
        let names: HashSet<_> = root.parameters().iter().map(|parameter| parameter.name.to_lowercase()).collect();
        let known = file.values.keys().filter(|name| names.contains(*name)).count();
        // Terraform only warns of a variable that is not declared.
        let is_inside = unit.folder.is_empty() || file.path.starts_with(&format!("{}/", unit.folder));
        let has_enough = known * 2 > file.values.len() || known > 0 && is_inside && file.is_terraform();
        let is_suited =
            (unit.language == Language::Terraform) == file.is_terraform() && (has_enough || file.values.is_empty());
        let nearness = file.path.split('/').zip(unit.folder.split('/')).take_while(|(a, b)| a == b).count();
        let is_meant = file.using.as_ref().map_or(is_suited, |using| *using == root.path);
        is_meant.then_some((nearness, stem(&file.path) == stem(&root.path), known))
    };
    let fits = roots.iter().enumerate().filter_map(|(position, root)| Some((fit(root)?, position)));
    fits.max().map(|(_, position)| position)
}

fn give(found: &mut Found, position: usize, files: Vec<ValuesFile>) {
    let root = &mut found.roots[position];
    let names: Vec<_> = files.iter().map(|file| Names::of(file, root)).collect();
    // Where two folders have files of one name, it is the folders that tell the stages apart.
    let has_namesake = |own: &Names| names.iter().any(|it| it.words == own.words && it.folder != own.folder);
    let stage_folders: BTreeSet<_> =
        names.iter().filter(|it| has_namesake(it)).filter_map(|it| it.folder.as_ref()).collect();
    let mut paths: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (file, names) in files.into_iter().zip(&names) {
        let folder = names.folder.as_ref().filter(|folder| names.words.is_none() || stage_folders.contains(folder));
        let stage = folder.map(|folder| folder_name(folder, &stage_folders)).or(names.words.clone());
        found.values_files.push(file.path.clone());
        match stage.filter(|stage| !FOR_ALL_STAGES.contains(&stage.as_str())) {
            Some(stage) => {
                let stage = if is_key(&stage) { stage } else { input_key(&stage) };
                paths.entry(stage.clone()).or_default().push(format!("`{}`", file.path));
                root.stages.entry(stage).or_default().extend(file.values);
            }
            None => root.defaults.extend(file.values),
        }
    }
    for (stage, paths) in paths.into_iter().filter(|(_, paths)| paths.len() > 1) {
        let message = format!("The stage {stage} takes {} together. A later one wins.", series(&paths, "and"));
        found.notes.push(LEFT_BEHIND.finding(None, message));
    }
}

/// A folder's own name, with that of the folder above where another has the same.
fn folder_name(folder: &str, others: &BTreeSet<&String>) -> String {
    let has_namesake = others.iter().any(|other| *other != folder && name_of(other) == name_of(folder));
    if has_namesake {
        format!("{}-{}", name_of(folder_of(folder)), name_of(folder))
    } else {
        name_of(folder).to_owned()
    }
}

/// What may name the stage of a file.
struct Names {
    words: Option<String>,
    /// The path of its folder, if that is not the root's own.
    folder: Option<String>,
}

impl Names {
    fn of(file: &ValuesFile, root: &Root) -> Self {
        let name = name_of(&file.path);
        let is_telling = |word: &&str| {
            !NOISE.split(' ').any(|noise| noise.eq_ignore_ascii_case(word))
                && *word != stem(&root.path)
                && !word.is_empty()
        };
        let parts = name.split('.').filter(is_telling).flat_map(|part| part.split(['-', '_']));
        let words = parts.filter(is_telling).collect::<Vec<_>>().join("-");
        let own_folder = if file.is_terraform() { resolve(&root.path, "") } else { folder_of(&root.path).to_owned() };
        let folder =
            Some(folder_of(&file.path).to_owned()).filter(|folder| *folder != own_folder && !folder.is_empty());
        let is_loaded_anyway = name.contains(".auto.") && folder.is_none();
        Self { words: Some(words).filter(|words| !words.is_empty() && !is_loaded_anyway), folder }
    }
}

/// The value that text from the command line gives a parameter of this type. None if it cannot be read.
pub fn typed(parameter: &SourceParameter, text: &str) -> Option<Val> {
    let is_text = parameter.type_name.is_empty() || parameter.type_name.trim_end_matches('?').ends_with("string");
    let as_hcl = || {
        let files = BTreeMap::new();
        let loader = Loader::new(&files);
        let mut evaluator = Evaluator::new(&loader);
        let env = evaluator.add_root("", Rc::new(Unit::new(Language::Terraform, "")), Values::default());
        let body = terraform::parse_values("", &format!("value = {text}\n")).ok()?;
        Some(evaluator.eval(&body, &env).read("value")).filter(|value| !value.is_unknown())
    };
    let as_yaml = || document::read("", text).ok().map(|node| Val::from(&node));
    let value = if is_text { text.into() } else { as_hcl().or_else(as_yaml)? };
    Some(value.with_scalars("", &mut |_, scalar| scalar.clone().at(&parameter.origin)))
}
