//! What azd expects of a project's infrastructure and files.

use heck::ToShoutySnakeCase;

use super::*;
use crate::wiring::{AzdProject, AzdService, Insight};
use crate::words::{closest, did_you_mean};

const SCHEMA: &str = "https://learn.microsoft.com/azure/developer/azure-developer-cli/azd-schema";
const TAG: &str = "azd-service-name";
const REGISTRY_OUTPUT: &str = "AZURE_CONTAINER_REGISTRY_ENDPOINT";

pub(super) const RULES: &[Rule] = &[
    Rule {
        name: "azd-service-tag",
        level: Level::Warning,
        why: "azd deploys a service to the one app or job whose tag `azd-service-name` is the service's name. With \
              none or with two, provisioning works and `azd deploy` fails.",
        source: SCHEMA,
        check: Check::Elsewhere,
    },
    Rule {
        name: "azd-registry-output",
        level: Level::Warning,
        why: "azd pushes the images that it builds to the registry in the output \
              `AZURE_CONTAINER_REGISTRY_ENDPOINT`, unless `docker.registry` or its environment names one.",
        source: SCHEMA,
        check: Check::Elsewhere,
    },
    Rule {
        name: "azd-parameter",
        level: Level::Warning,
        why: "azd passes over a parameter that the template lacks, and leaves a variable empty that belongs to no \
              service. With `SERVICE_…_RESOURCE_EXISTS` misspelt, each provisioning puts the placeholder image back.",
        source: SCHEMA,
        check: Check::Elsewhere,
    },
    Rule {
        name: "build-platform",
        level: Level::Warning,
        why: "Container Apps runs only linux/amd64 images.",
        source: docs!("containers"),
        check: Check::Elsewhere,
    },
    Rule {
        name: "build-context",
        level: Level::Warning,
        why: "A Dockerfile can copy only what lies in the build context, which for azd is the service's folder unless \
              `docker.context` names another.",
        source: SCHEMA,
        check: Check::Elsewhere,
    },
];

pub(super) const OF_SOURCES: &[(&str, WiringCheck)] = &[
    ("azd-service-tag", tags),
    ("azd-registry-output", registry_output),
    ("azd-parameter", parameters),
    ("build-platform", platforms),
    ("build-context", contexts),
];

impl<'w> Survey<'w> {
    pub(super) fn azd_service_of(&self, workload: Id) -> Option<&'w AzdService> {
        let is_own = |service: &&AzdService| {
            let by_name = self.value(&service.settings).get("resourceName");
            tag_of(self, workload).is(&service.name) || by_name.is_given() && self.name(workload).is(by_name.outline())
        };
        self.wiring.azd.as_ref()?.services.iter().find(is_own)
    }

    /// The project, if this is the root that it provisions.
    fn provisioned(&self) -> Option<&'w AzdProject> {
        self.wiring.azd.as_ref().filter(|project| project.is_main)
    }

    fn azd_services(&self) -> impl Iterator<Item = (&'w AzdService, WiredValue<'w>)> {
        let wiring = self.wiring;
        self.provisioned().into_iter().flat_map(|it| &it.services).map(move |it| (it, wiring.value(&it.settings)))
    }
}

fn tag_of<'w>(survey: &Survey<'w>, id: Id) -> WiredValue<'w> {
    survey.wiring.body(id).get("tags").member(TAG)
}

fn tags(survey: &Survey, report: &mut Report) {
    let all = 0..survey.resources.len();
    let workloads: Vec<Id> = all.clone().filter(|id| survey.resources[*id].is_workload()).collect();
    let is_named = |name: &str| survey.azd_services().any(|(service, _)| service.name == name);
    for (service, settings) in survey.azd_services() {
        if service.has_own_module || !settings.any(&["resourceName", "resourceGroup"]).is_absent() {
            continue;
        }
        let name = &service.name;
        let mut owners: Vec<Id> = survey
            .workloads
            .iter()
            .filter(|id| tag_of(survey, **id).outline() == name)
            .filter_map(|id| survey.owner(*id))
            .collect();
        owners.dedup();
        if let [first, second, ..] = owners[..]
            && survey.resources[first].group == survey.resources[second].group
        {
            let (one, other) = (survey.title(first), survey.title(second));
            let message =
                format!("{one} and {other} both have the tag `{TAG}: {name}`, and azd deploys to exactly one.");
            report.add_at(tag_of(survey, second), message);
        }
        let may_have_tag = |id: Id| match &survey.resources[id] {
            it if it.insight == Insight::Unread => survey.body(id).scalars().iter().any(|value| value.is(name)),
            it if it.is_workload() && it.presence != crate::wiring::Existence::Found => {
                let tag = tag_of(survey, id);
                tag.outline() == name || !tag.is_absent() && tag.text().is_none()
            }
            _ => false,
        };
        if all.clone().any(may_have_tag) {
            continue;
        }
        let stray =
            workloads.iter().map(|id| tag_of(survey, *id)).find(|tag| tag.text().is_some_and(|it| !is_named(it)));
        let problem =
            format!("No app or job has the tag `{TAG}: {name}`, so `azd deploy` cannot deploy the service `{name}`.");
        match stray {
            Some(tag) => report.add_at(tag, format!("{problem} This tag names no service.")),
            None => report.add_at(settings, problem),
        };
    }
}

fn registry_output(survey: &Survey, report: &mut Report) {
    let Some(project) = survey.provisioned() else { return };
    let outputs = survey.value(&survey.outputs).entries();
    let texts = survey.value(&project.document).scalars();
    let may_set_it = |value: &WiredValue| {
        let text = value.outline();
        text.contains(REGISTRY_OUTPUT) || project.has_hooks() && [".sh", ".ps1"].iter().any(|it| text.contains(it))
    };
    let is_set =
        outputs.iter().any(|(name, _)| name.eq_ignore_ascii_case(REGISTRY_OUTPUT)) || texts.iter().any(may_set_it);
    let is_built =
        |(_, it): &(&AzdService, WiredValue)| !it.get("project").is_absent() && it.get("docker.registry").is_absent();
    let Some((service, settings)) = survey.azd_services().find(is_built).filter(|_| !is_set) else { return };
    let problem =
        format!("No output is named `{REGISTRY_OUTPUT}`, so azd does not know where to push `{}`.", service.name);
    let is_server = |value: &WiredValue| value.attribute().is_some_and(|read| read.is("loginserver"));
    match outputs.iter().find(|(_, value)| is_server(value)) {
        Some((name, value)) => report.add_at(*value, format!("{problem} Give `{name}` that name.")),
        None => report.add_at(settings, format!("{problem} Add one with the registry's login server.")),
    };
}

fn parameters(survey: &Survey, report: &mut Report) {
    let Some(project) = survey.provisioned() else { return };
    let given = survey.value(&project.parameters).entries();
    let all_services = survey.value(&project.document).get("services").entries();
    let keys: Vec<String> = all_services.iter().map(|(name, _)| name.to_uppercase().replace(['-', ' '], "_")).collect();
    let is_given = |name: &str| given.iter().any(|(own, _)| own.eq_ignore_ascii_case(name));
    for (name, value) in &given {
        if !project.declared_parameters.iter().any(|declared| declared.eq_ignore_ascii_case(name)) {
            if let Some(meant) = closest(name, project.declared_parameters.iter().filter(|it| !is_given(it))) {
                let message = format!("The template has no parameter `{name}`, so this value is dropped.");
                report.add_at(*value, message + &did_you_mean(Some(meant)));
            }
            continue;
        }
        let text = value.any(&["value"]).text().or(value.text()).unwrap_or("");
        let key = text.strip_prefix("${SERVICE_").and_then(|rest| rest.split_once("_RESOURCE_EXISTS"));
        if let Some((key, _)) = key.filter(|(key, _)| !keys.iter().any(|it| it == key) && !project.has_hooks()) {
            let meant = closest(&key.to_shouty_snake_case(), &keys).map(|it| format!("SERVICE_{it}_RESOURCE_EXISTS"));
            let message = format!(
                "azure.yaml has no service that sets `SERVICE_{key}_RESOURCE_EXISTS`, so `{name}` is never true.{}",
                did_you_mean(meant.as_deref())
            );
            report.add_at(*value, message);
        }
    }
}

fn platforms(survey: &Survey, report: &mut Report) {
    let is_other = |platform: &str| ["arm", "windows", "nanoserver"].iter().any(|word| platform.contains(word));
    let problem = |what: &str| format!("The image is built for `{what}`, and Container Apps runs only `linux/amd64`.");
    for (service, settings) in survey.azd_services() {
        let platform = settings.get("docker.platform");
        if is_other(platform.outline()) && !platform.outline().contains("amd64") {
            report.add_at(platform, problem(platform.outline()));
        } else if let Some(dockerfile) = &service.dockerfile {
            let mut words = dockerfile.base_image().split(['/', ':', '-']);
            let by_name =
                words.find(|word| matches!(*word, "arm64" | "arm64v8" | "arm32v7" | "nanoserver" | "windows"));
            if let Some(other) = dockerfile.base.option("platform").filter(|it| is_other(it)).or(by_name) {
                report.findings.push(report.rule.finding(Some(&dockerfile.base.origin), problem(other)));
            }
        }
    }
}

fn contexts(survey: &Survey, report: &mut Report) {
    for (service, settings) in survey.azd_services() {
        let Some(stray) = &service.stray_copy else { continue };
        let advice = if stray.source.starts_with("..") {
            "Widen `docker.context`, and write the path from there.".to_owned()
        } else {
            format!("Set `docker.context` to `{}`.", stray.context)
        };
        let message = format!(
            "The Dockerfile of `{}` copies `{}`, which is outside the build context, so the build fails. {advice}",
            service.name, stray.source
        );
        report.add_at(settings.get("docker.context"), message);
    }
}
