//! What follows a first deployment: the environment's mode, images, custom domains and releases.

use heck::{ToShoutySnakeCase, ToSnakeCase};

use super::Readme;
use crate::plan::{ParameterPurpose, Provider, Resource, WorkloadPlan};
use crate::resources::ResourceKind;

/// The release, the blue and green revisions, the live label and its weight.
pub const FIRST_RELEASE: [&str; 5] = ["r1", "r1", "", "blue", "100"];

impl Readme<'_> {
    fn name_of(&self, resource: &Resource) -> String {
        self.shell.word(&resource.name, &format!("{}_NAME", resource.symbol.to_shouty_snake_case()))
    }

    pub(super) fn environment_mode(&mut self) {
        let is_unnamed = |it: &&Resource| {
            it.kind == ResourceKind::Environment && it.existing.is_none() && it.provider == Provider::Azurerm
        };
        let Some(environment) = self.plan.resources.iter().find(is_unnamed) else { return };
        self.heading("## The environment's mode");
        self.paragraph(
            "azurerm cannot name the mode, and some subscriptions then make an Express environment, which refuses \
             jobs and much else. If this prints `Express`, set `provider: azapi` on the environment in the definition.",
        );
        self.commands(&[format!(
            "az resource show --resource-group {} --name {} \\\n  --resource-type {} --api-version {} --query \
             properties.environmentMode",
            self.group(),
            self.name_of(environment),
            environment.kind.arm_type(),
            environment.kind.api_version(),
        )]);
    }

    pub(super) fn images(&mut self) {
        let is_pipeline_owned = |it: &&WorkloadPlan| it.has_foreign_image && it.source.is_none();
        for (position, workload) in self.plan.workloads.iter().enumerate().filter(|(_, it)| is_pipeline_owned(it)) {
            let resource = &self.plan.resources[workload.resource];
            let noun = if resource.kind == ResourceKind::Job { "containerapp job" } else { "containerapp" };
            self.heading(&format!("## The image of {}", resource.label));
            self.paragraph("Your pipeline deploys it, and a later deployment of these files leaves it alone.");
            let name = self.name_of(resource);
            self.commands(&[format!(
                "az {noun} update --resource-group {} --name {name} --image \"$IMAGE\"",
                self.group()
            )]);
            if let Some(exists) = self.plan.parameter_for(ParameterPurpose::Exists(position)) {
                let name = if self.target.is_terraform() { exists.name.to_snake_case() } else { exists.name.clone() };
                let withheld = if workload.withholds_settings {
                    " Probes and commands arrive with the first deployment after the real image."
                } else {
                    ""
                };
                self.paragraph(&format!("Set `{name}` to false the first time, and to true ever after.{withheld}"));
            }
        }
    }

    pub(super) fn domains(&mut self) {
        let Some(switch) = self.plan.domain_switch.as_deref() else { return };
        self.heading("## Custom domains");
        self.paragraph("Azure accepts a domain only once DNS points at the app. So deploy without the domains first:");
        self.commands(&[self.apply(&[(switch, "false")])]);
        self.paragraph("Create these records, with values from the outputs:");
        let (mut records, mut bindings) = (Vec::new(), vec![self.apply(&[(switch, "true")])]);
        let of_apps = self.plan.workloads.iter().flat_map(|it| it.domains.iter().map(|domain| (it.resource, domain)));
        let all: Vec<_> =
            of_apps.chain(self.plan.route_domains.iter().map(|(route, domain)| (*route, domain))).collect();
        for domains in all.chunk_by(|(first, _), (second, _)| first == second) {
            for ((owner, domain), number) in domains.iter().zip(1..) {
                let app = &self.plan.resources[*owner];
                let host = self.shell.word(&domain.name, &format!("{}_DOMAIN_{number}", app.label.to_uppercase()));
                let (kind, value) = if domain.is_apex {
                    ("A", "the static IP".to_owned())
                } else {
                    ("CNAME", format!("the host of {}", app.label))
                };
                records.push(vec![format!("`{host}`"), kind.to_owned(), value]);
                records.push(vec![
                    format!("`asuid.{host}`"),
                    "TXT".to_owned(),
                    "the domain verification id".to_owned(),
                ]);
                if domain.is_managed && !app.provider.sends_arm_body() {
                    let environment = self.plan.resources.iter().find(|it| it.kind == ResourceKind::Environment);
                    bindings.push(format!(
                        "# azurerm creates the certificate, but cannot bind it.\naz containerapp hostname bind \
                         --resource-group {} --name {} --environment {} --hostname {host}",
                        self.group(),
                        self.name_of(app),
                        environment.map(|it| self.name_of(it)).unwrap_or_default(),
                    ));
                }
            }
        }
        self.table(&["Name", "Type", "Value"], records);
        self.paragraph("Then add the domains. Keep the records, because renewing a managed certificate needs them.");
        self.commands(&bindings);
    }

    pub(super) fn releases(&mut self) {
        for workload in self.plan.workloads.iter().filter(|workload| workload.releases.is_some()) {
            let app = &self.plan.resources[workload.resource];
            // ARM is sent the newest suffix again. azurerm would refuse that, and is sent none.
            let unchanged = if app.provider.sends_arm_body() { "r2" } else { "" };
            let steps = [
                ("First deployment: blue is r1.", FIRST_RELEASE),
                ("Stage: change the image, and green is r2 with no traffic.", ["r2", "r1", "r2", "blue", "100"]),
                ("Shift: green takes 20 percent.", [unchanged, "r1", "r2", "blue", "80"]),
                ("Promote: green takes all.", [unchanged, "r1", "r2", "green", "100"]),
                ("Roll back: blue takes all again. Leave the image as it is.", [unchanged, "r1", "r2", "blue", "100"]),
            ];
            let lines = steps.map(|(title, values)| {
                format!("# {title}\n{}\n{}", self.record_release(workload, values), self.apply(&[]))
            });
            self.heading(&format!("## Blue/green releases of {}", app.label));
            if !self.target.is_azd() {
                self.paragraph(
                    "Each step writes the state of the release to a file, which every deployment reads. Commit it.",
                );
            }
            self.commands(&lines);
            self.paragraph(
                "The next release, r3, takes the label that is not live. Every change to the template needs a suffix \
                 that was never used.",
            );
        }
    }
}
