//! Which fields each page of the form shows. A field inside one that is listed comes with it.

use stowplan_core::document::{Node, Path, Step};

#[derive(Debug, PartialEq, Eq)]
pub struct Section {
    /// The name by which a policy hides it.
    pub name: &'static str,
    pub title: &'static str,
    /// Paths below the project or workload. `*` stands for each item.
    pub fields: &'static [&'static str],
}

const fn section(name: &'static str, title: &'static str, fields: &'static [&'static str]) -> Section {
    Section { name, title, fields }
}

pub const COST: Section = section("cost", "Cost", &[]);

pub const PROJECT: &[Section] = &[
    section(
        "project",
        "Project",
        &["name", "location", "resourceGroup", "tags", "ignoreTagChanges", "upgradeMoves", "ignore", "stowplan"],
    ),
    section("map", "Map", &[]),
    COST,
    section("inputs", "Inputs and stages", &["stages", "inputs"]),
    section("services", "Services", &["services"]),
    section("environment", "Environment", &["environment", "workspace", "appInsights"]),
    section("network", "Network", &["network"]),
    section("registry", "Registry", &["registry"]),
    section("keyVault", "Key Vault", &["keyVault"]),
    section("identities", "Identities", &["identities"]),
    section("sharedEnv", "Shared env vars", &["sharedEnv"]),
    section("outputs", "Outputs", &["outputs"]),
    section("pipeline", "State and pipeline", &["pipeline", "state"]),
    section("adopt", "Import and adoption", &["importChanges", "adopt"]),
];

const CONTAINERS: Section = section(
    "containers",
    "Containers",
    &["template.containers", "template.initContainers", "workloadProfileName", "imageOwner", "sharedEnv", "source"],
);
const PROBES: Section =
    section("probes", "Probes", &["template.containers.*.probes", "template.containers.*.startupSeconds"]);
const USES: Section = section("uses", "Uses", &["uses"]);
const SECRETS: Section = section("secrets", "Secrets", &["configuration.secrets", "configuration.registries"]);
const IDENTITY: Section = section("identity", "Identity", &["identities", "grants", "configuration.identitySettings"]);
const VOLUMES: Section = section(
    "volumes",
    "Volumes",
    &["template.volumes", "template.containers.*.volumeMounts", "template.initContainers.*.volumeMounts"],
);
const SETTINGS: Section = section(
    "settings",
    "Settings",
    &[
        "name",
        "enabled",
        "tags",
        "roleAssignments",
        "lock",
        "provider",
        "movedFrom",
        "kind",
        "template.terminationGracePeriodSeconds",
        "template.serviceBinds",
        "configuration.runtime",
        "configuration.service",
        "timeouts",
        "ignore",
    ],
);

const APP: &[Section] = &[
    CONTAINERS,
    USES,
    section("ingress", "Ingress", &["configuration.ingress"]),
    section("scale", "Scale", &["template.scale"]),
    PROBES,
    section(
        "traffic",
        "Traffic",
        &[
            "configuration.ingress.traffic",
            "configuration.activeRevisionsMode",
            "blueGreen",
            "template.revisionSuffix",
            "configuration.maxInactiveRevisions",
        ],
    ),
    SECRETS,
    IDENTITY,
    section("signIn", "Sign-in", &["signIn"]),
    VOLUMES,
    section("dapr", "Dapr", &["configuration.dapr"]),
    SETTINGS,
];

const TRIGGER: Section = section(
    "trigger",
    "Trigger",
    &[
        "configuration.triggerType",
        "configuration.replicaTimeout",
        "configuration.replicaRetryLimit",
        "configuration.manualTriggerConfig",
        "configuration.scheduleTriggerConfig",
        "configuration.eventTriggerConfig",
        "runBefore",
        "runSeconds",
    ],
);

const JOB: &[Section] = &[CONTAINERS, USES, TRIGGER, SECRETS, IDENTITY, VOLUMES, PROBES, SETTINGS];

#[derive(Clone, Debug, PartialEq)]
pub struct Page {
    /// A workload, or the root for the project's own pages.
    pub owner: Path,
    pub section: &'static Section,
}

impl Page {
    /// The page that shows the field at `path`.
    pub fn of(path: &Path) -> Self {
        let steps = path.steps();
        let is_workload = steps.len() > 1 && matches!(steps[0].key(), Some("apps" | "jobs"));
        let (above, below) = steps.split_at(if is_workload { 2 } else { 0 });
        let owner = above.iter().fold(Path::root(), |path, step| path.join((*step).clone()));
        let sections = sections_of(&owner);
        let mut best = (&sections[0], 0);
        for section in sections {
            for field in section.fields {
                if field.len() > best.1 && covers(field, below) {
                    best = (section, field.len());
                }
            }
        }
        Self { owner, section: best.0 }
    }

    /// Where a project opens.
    pub fn first(document: &Node) -> Self {
        let first = |list: &str| Some(Path::root().key(list).key(document.get(list)?.entries().first()?.0.clone()));
        Self::of(&first("apps").or_else(|| first("jobs")).unwrap_or_default())
    }

    /// What the page is about: its workload, or its part of the project.
    pub fn subject(&self) -> Path {
        if self.is_of_workload() { self.owner.clone() } else { Path::root().key(self.section.name) }
    }

    pub fn is_of_workload(&self) -> bool {
        self.owner.parent().is_some()
    }
}

pub fn sections_of(owner: &Path) -> &'static [Section] {
    match owner.parent().and_then(Path::last).and_then(Step::key) {
        Some("apps") => APP,
        Some(_) => JOB,
        None => PROJECT,
    }
}

fn covers(field: &str, steps: &[&Step]) -> bool {
    let mut steps = steps.iter();
    field.split('.').all(|key| steps.next().is_some_and(|step| key == "*" || step.key() == Some(key)))
}

#[cfg(test)]
mod tests {
    use stowplan_core::schema::{App, Declared, Job, Kind, Project};

    use super::*;

    fn unlisted(kind: Kind, prefix: &str, sections: &[Section]) -> Vec<String> {
        let mut missing = Vec::new();
        for field in kind.shape().unwrap().fields() {
            let path = format!("{prefix}{}", field.key);
            if matches!(field.key, "configuration" | "template") {
                missing.extend(unlisted(field.kind, &format!("{path}."), sections));
            } else if !sections.iter().any(|section| section.fields.contains(&path.as_str())) {
                missing.push(path);
            }
        }
        missing
    }

    #[test]
    fn every_field_is_on_a_page() {
        assert_eq!(unlisted(Project::KIND, "", PROJECT), ["apps", "jobs"]);
        assert_eq!(unlisted(App::KIND, "", APP), [""; 0]);
        assert_eq!(unlisted(Job::KIND, "", JOB), [""; 0]);
    }

    #[test]
    fn a_policy_can_hide_every_section_but_the_first_two() {
        let mut names: Vec<_> = PROJECT[2..].iter().chain(APP).chain(JOB).map(|section| section.name).collect();
        let mut hideable = stowplan_core::policy::SECTIONS.to_vec();
        names.sort_unstable();
        names.dedup();
        hideable.sort_unstable();
        assert_eq!(names, hideable);
    }
}
