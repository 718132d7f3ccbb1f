//! Reads an `azure.yaml`, and the Dockerfiles and parameters that it leads to.

use stowplan_core::Finding;
use stowplan_core::document::Node;
use stowplan_core::rules::sources::AZD_PATH;
use stowplan_core::wiring::{AzdProject, AzdService, Dockerfile, StrayCopy};

use crate::coverage::{Gap, NotChecked};
use crate::files::Loader;
use crate::paths::{folder_of, resolve};
use crate::syntax::{Language, Symbol, Unit, arm};

pub struct Azd {
    pub path: String,
    project: AzdProject,
    /// The folder of its infrastructure.
    infra: String,
    /// The path of its main template, without the extension.
    module: String,
    pub findings: Vec<Finding>,
    pub gaps: Vec<NotChecked>,
}

fn text<'n>(node: &'n Node, path: &str) -> Option<&'n str> {
    path.split('.').try_fold(node, Node::get)?.scalar().filter(|text| !text.is_empty())
}

impl Azd {
    pub fn read(loader: &Loader, path: &str, document: &Node) -> Self {
        let infra = resolve(folder_of(path), text(document, "infra.path").unwrap_or("infra"));
        let module = resolve(&infra, text(document, "infra.module").unwrap_or("main"));
        let project = AzdProject { document: document.clone(), ..AzdProject::default() };
        let mut this = Self { path: path.to_owned(), project, infra, module, findings: Vec::new(), gaps: Vec::new() };
        for (name, settings) in document.get("services").map_or(&[][..], Node::entries) {
            // An Aspire host stands for services that only its code names.
            let is_aspire = text(settings, "project").is_some_and(|it| it.to_lowercase().contains("apphost"));
            if text(settings, "host") == Some("containerapp") && !is_aspire {
                this.add_service(loader, name, settings);
            }
        }
        // Without `infra`, azd may generate the infrastructure itself.
        if let Some(infra) = document.get("infra").filter(|_| !this.has_layers()) {
            let endings: &[&str] = if this.is_terraform() { &["tfvars.json"] } else { &["bicep", "bicepparam"] };
            let paths: Vec<String> = endings.iter().map(|ending| format!("{}.{ending}", this.module)).collect();
            if paths.iter().all(|path| loader.exists(path) == Some(false)) {
                this.report_if_missing(loader, &paths[0], Some(infra));
            }
        }
        this.read_parameters(loader);
        if this.project.has_hooks() {
            this.gaps.push(NotChecked::new(Gap::Script, document.origin.as_ref(), "What azd's hooks do is not known."));
        }
        this
    }

    fn read_parameters(&mut self, loader: &Loader) {
        let path = format!("{}.{}.json", self.module, if self.is_terraform() { "tfvars" } else { "parameters" });
        let Some(text) = loader.text_if_readable(&path) else { return };
        match arm::read_json(&path, &text) {
            Ok(values) if self.is_terraform() => self.project.parameters = values,
            Ok(values) => self.project.parameters = values.get("parameters").cloned().unwrap_or_default(),
            // azd fills in its variables before it reads the file, so it may be sound all the same.
            Err(error) => {
                let message = format!("azd's parameters are not checked. {}", error.message);
                self.gaps.push(NotChecked::new(Gap::File, Some(&error.origin()), message));
            }
        }
    }

    fn is_terraform(&self) -> bool {
        text(&self.project.document, "infra.provider") == Some("terraform")
    }

    fn has_layers(&self) -> bool {
        self.project.document.get("infra").is_some_and(|infra| infra.get("layers").is_some())
    }

    pub fn dockerfiles(&self) -> impl Iterator<Item = &str> {
        self.project.services.iter().filter_map(|it| Some(&*it.dockerfile.as_ref()?.base.origin.file))
    }

    fn add_service(&mut self, loader: &Loader, name: &str, settings: &Node) {
        let module = resolve(&self.infra, text(settings, "module").unwrap_or(name));
        let has_own_module = text(settings, "module").is_some()
            || ["bicepparam", "parameters.json", "tmpl.yaml"]
                .iter()
                .any(|extension| loader.text_if_readable(&format!("{module}.{extension}")).is_some());
        let mut service =
            AzdService { name: name.to_owned(), settings: settings.clone(), has_own_module, ..AzdService::default() };
        // azd fills in its variables first.
        let is_spelt_out = |key: &&str| text(settings, key).is_none_or(|it| !it.contains('$'));
        if let Some(project) = text(settings, "project")
            && ["project", "docker.path", "docker.context"].iter().all(is_spelt_out)
        {
            self.read_build(loader, project, &mut service);
        }
        self.project.services.push(service);
    }

    fn read_build(&mut self, loader: &Loader, project: &str, service: &mut AzdService) {
        let settings = &service.settings;
        let mut folder = resolve(folder_of(&self.path), project);
        if self.report_if_missing(loader, &folder, settings.get("project")) {
            return;
        }
        if folder.ends_with("proj") && folder.contains('.') {
            folder = folder_of(&folder).to_owned();
        }
        let named = settings.get("docker").and_then(|docker| docker.get("path"));
        let path = resolve(&folder, named.and_then(Node::scalar).unwrap_or("Dockerfile"));
        // Without its usual Dockerfile, azd builds with buildpacks.
        if named.is_some() && self.report_if_missing(loader, &path, named) || loader.exists(&path) == Some(false) {
            return;
        }
        let content = loader.text_if_readable(&path);
        let given = settings.get("docker").and_then(|docker| docker.get("buildArgs")).map_or(&[][..], Node::items);
        // One without a value takes that of azd's environment.
        let arguments: Vec<_> =
            given.iter().filter_map(Node::scalar).map(|it| it.split_once('=').unwrap_or((it, "$"))).collect();
        let target = text(settings, "docker.target");
        let Some(dockerfile) = content.and_then(|it| Dockerfile::parse(&path, &it, target, &arguments)) else {
            let message = format!("The Dockerfile of `{}` could not be read.", service.name);
            return self.gaps.push(NotChecked::new(Gap::File, settings.origin.as_ref(), message));
        };
        if loader.exists(&path).is_none() {
            let message = "Whether the files that Dockerfiles copy are there is not known.";
            self.gaps.push(NotChecked::new(Gap::File, settings.origin.as_ref(), message));
        }
        let context = text(settings, "docker.context").unwrap_or(".");
        service.stray_copy = dockerfile.sources.iter().find_map(|source| stray_copy(loader, &folder, context, source));
        let app_settings = loader.text_if_readable(&resolve(&folder, "appsettings.json")).unwrap_or_default();
        service.has_own_endpoints = ["\"Kestrel\"", "\"Urls\""].iter().any(|key| app_settings.contains(key));
        service.dockerfile = Some(dockerfile);
    }

    /// Says whether it is.
    fn report_if_missing(&mut self, loader: &Loader, path: &str, named_by: Option<&Node>) -> bool {
        let is_missing = loader.exists(path) == Some(false);
        if is_missing {
            let message = format!("azd needs `{path}`, which is not there.");
            self.findings.push(AZD_PATH.finding(named_by.and_then(|node| node.origin.as_ref()), message));
        }
        is_missing
    }

    /// The project as the root at `path` sees it, if that root belongs to it.
    pub fn project_for(&self, path: &str, unit: &Unit) -> Option<AzdProject> {
        let is_inside = self.infra.is_empty() || format!("{}/", unit.folder).starts_with(&format!("{}/", self.infra));
        let mut project = Some(&self.project).filter(|_| is_inside)?.clone();
        let is_terraform = self.is_terraform();
        project.is_main = !self.has_layers()
            && match unit.language {
                Language::Terraform => is_terraform && unit.folder == self.infra,
                Language::Bicep => !is_terraform && path == format!("{}.bicep", self.module),
                Language::Arm => false,
            };
        for symbol in unit.symbols.values() {
            if let Symbol::Parameter(parameter) = symbol {
                project.declared_parameters.push(parameter.name.clone());
            }
        }
        project.declared_parameters.sort();
        Some(project)
    }
}

/// What a build generates is nowhere yet, so a source counts only if it is found in another likely context.
fn stray_copy(loader: &Loader, folder: &str, context: &str, source: &str) -> Option<StrayCopy> {
    let is_in = |context: &str, source: &str| loader.exists(&resolve(&resolve(folder, context), source));
    // Docker drops a leading `..`, and looks inside the context.
    if source.contains(['*', '?', '$', ':', '<']) || is_in(context, source.trim_start_matches("../"))? {
        return None;
    }
    let context = [".", "..", "../..", "../../.."].into_iter().find(|other| is_in(other, source) == Some(true))?;
    Some(StrayCopy { source: source.to_owned(), context: context.to_owned() })
}
