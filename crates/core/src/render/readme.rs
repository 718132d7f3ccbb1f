//! The README that comes with each output: the commands that deploy it, and the steps that no template can take.
//!
//! Only identifiers and plain words reach a command. Any other text of the user's is left to a shell variable.

use heck::ToSnakeCase;

use super::arm::environment_variable;
use super::azd;
use super::terraform::{hcl, variables};
use super::writer::{File, Token, Writer};
use crate::Target;
use crate::plan::{Expr, GROUP, Parameter, Plan, Purpose, Releases, Term, WorkloadPlan};
use crate::resources::{ResourceKind, registry};
use crate::words::{markdown_text, one_line};

/// `parameters` are those that the target's files declare.
pub fn readme(plan: &Plan, target: Target, parameters: Vec<Parameter>) -> File {
    let mut readme =
        Readme { plan, target, parameters, stage: plan.stages.first().map(String::as_str), out: Writer::default() };
    readme.heading(&format!("# {}", plan.name));
    readme.paragraph(super::manifest::NOTICE);
    match target {
        Target::TerraformModule => readme.module(),
        Target::Marketplace => readme.marketplace(),
        _ => readme.deploy(),
    }
    if !matches!(target, Target::Marketplace) {
        readme.images();
        readme.domains();
        plan.workloads
            .iter()
            .filter_map(|it| Some((it, it.releases.as_ref()?)))
            .for_each(|(it, names)| readme.releases(it, names));
    }
    readme.out.finish("README.md")
}

struct Readme<'p> {
    plan: &'p Plan,
    target: Target,
    parameters: Vec<Parameter>,
    /// The stage that the commands use.
    stage: Option<&'p str>,
    out: Writer,
}

impl Readme<'_> {
    fn heading(&mut self, text: &str) {
        self.out.gap();
        self.out.line(Token::Keyword, text);
    }

    fn paragraph(&mut self, text: &str) {
        self.out.gap();
        self.out.line(Token::Plain, text);
    }

    fn commands(&mut self, lines: &[String]) {
        self.out.gap();
        self.out.line(Token::Comment, "```sh");
        for line in lines.iter().flat_map(|line| line.lines()) {
            self.out.line(if line.starts_with('#') { Token::Comment } else { Token::Text }, line);
        }
        self.out.line(Token::Comment, "```");
    }

    fn table(&mut self, head: &[&str], rows: Vec<Vec<String>>) {
        self.out.gap();
        self.out.line(Token::Plain, &format!("| {} |", head.join(" | ")));
        self.out.line(Token::Plain, &format!("|{}", " --- |".repeat(head.len())));
        rows.iter().for_each(|row| self.out.line(Token::Plain, &format!("| {} |", row.join(" | "))));
    }

    /// A value as one shell word, or the shell variable `fallback` if it is unknown or would need quoting.
    fn word(&self, term: &Term, fallback: &str) -> String {
        let value = term.rewritten(&mut |expr| {
            let Expr::Input(name) = expr else { return None };
            let parameter = self.plan.parameter(name)?;
            self.stage.and_then(|stage| parameter.value_in(stage)).or(parameter.default.as_ref()).cloned()
        });
        let is_plain = |text: &&str| {
            text.starts_with(char::is_alphanumeric)
                && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        value.as_text().filter(is_plain).map_or(format!("\"${fallback}\""), String::from)
    }

    fn group(&self) -> String {
        self.word(&self.plan.resources[GROUP].name, "RESOURCE_GROUP")
    }

    /// The parameters that whoever deploys must supply.
    fn unanswered(&self) -> Vec<Parameter> {
        let has_value =
            |it: &Parameter| it.default.is_some() || self.stage.is_some_and(|stage| it.value_in(stage).is_some());
        let is_implied = |it: &Parameter| it.purpose == Purpose::Location && !self.target.is_terraform();
        self.parameters.iter().filter(|it| !has_value(it) && !is_implied(it)).cloned().collect()
    }

    fn deploy(&mut self) {
        let location = self.word(&self.plan.location, "LOCATION");
        let mut lines = vec![if self.target.is_azd() { "azd auth login" } else { "az login" }.to_owned()];
        match self.target {
            Target::AzdTerraform => lines.push("az login # Terraform cannot use azd's sign-in".to_owned()),
            target if target.uses_azurerm() => {
                lines.push("export ARM_SUBSCRIPTION_ID=$(az account show --query id --output tsv)".to_owned());
            }
            _ => {}
        }
        if self.target.is_azd() {
            lines.push(format!("azd env new {} --location {location}", self.stage.unwrap_or("dev")));
        }
        for parameter in self.unanswered() {
            lines.extend(
                self.supply(&parameter).map(|command| format!("# {}\n{command}", one_line(&parameter.description))),
            );
        }
        if self.target.is_terraform() && !self.target.is_azd() {
            lines.push("terraform init".to_owned());
            lines.extend(self.stage.map(|stage| format!("terraform workspace select -or-create {stage}")));
        } else if !self.target.is_azd() && self.plan.resources[GROUP].existing.is_none() {
            lines.push(format!("az group create --name {} --location {location}", self.group()));
        }
        lines.push(if self.target.is_azd() { "azd up".to_owned() } else { self.apply(&[]) });
        self.heading("## Deploy");
        self.commands(&lines);
        if self.target == Target::Arm && !self.unanswered().is_empty() {
            self.paragraph("The last command asks for each parameter that has no value.");
        }
        if let [_, others @ ..] = &self.plan.stages[..]
            && !others.is_empty()
        {
            self.paragraph(&format!("The same commands deploy {}.", crate::words::one_of(others)));
        }
        if self.pulls_from_empty_registry() {
            self.paragraph(
                "The registry is new, so the first deployment stops at the first image that it lacks. Push the images \
                 then, and deploy again.",
            );
        }
        if self.target.is_azd() {
            self.azd_variables();
        }
    }

    fn pulls_from_empty_registry(&self) -> bool {
        let resources = &self.plan.resources;
        let is_new_registry = |expr: &Expr| matches!(*expr, Expr::Attribute(id, registry::LOGIN_SERVER) if resources[id].existing.is_none());
        self.plan.workloads.iter().any(|it| !it.has_foreign_image && resources[it.resource].body.any(&is_new_registry))
    }

    /// The command that gives a parameter its value, unless the tool asks for it.
    fn supply(&self, parameter: &Parameter) -> Option<String> {
        match self.target {
            Target::Arm | Target::Marketplace => None,
            Target::AzdBicep if parameter.is_secret => None,
            Target::Bicep => Some(format!("export {}=...", environment_variable(parameter))),
            Target::AzdBicep | Target::AzdTerraform => {
                let value = if parameter.is_secret { "\"$(printf %s '...' | base64 | tr -d '\\n')\"" } else { "..." };
                Some(format!("azd env set {} {value}", azd::variable(self.plan, parameter, self.target)?))
            }
            Target::Terraform | Target::TerraformModule | Target::Azapi | Target::CloudAstro => {
                Some(format!("export TF_VAR_{}=...", parameter.name.to_snake_case()))
            }
        }
    }

    /// The command that deploys with these parameters changed.
    fn apply(&self, values: &[(&str, &str)]) -> String {
        let deploy = format!("az deployment group create --resource-group {}", self.group());
        let assignments: String = values.iter().map(|(name, value)| format!(" {name}={value}")).collect();
        let overrides = if values.is_empty() { String::new() } else { format!(" \\\n  --parameters{assignments}") };
        match self.target {
            Target::Bicep => format!("{deploy} --parameters {}.bicepparam{overrides}", self.stage.unwrap_or("main")),
            Target::Arm | Target::Marketplace => {
                let infix = self.stage.map(|stage| format!(".{stage}")).unwrap_or_default();
                format!(
                    "{deploy} --template-file azuredeploy.json \\\n  --parameters \
                     @azuredeploy{infix}.parameters.json{overrides}"
                )
            }
            Target::AzdBicep | Target::AzdTerraform => {
                let variable = |name: &str| azd::variable(self.plan, self.plan.parameter(name)?, self.target);
                let sets = values
                    .iter()
                    .filter_map(|(name, value)| Some(format!("azd env set {} '{value}'\n", variable(name)?)));
                sets.collect::<String>() + "azd provision"
            }
            Target::Terraform | Target::TerraformModule | Target::Azapi | Target::CloudAstro => {
                let file = self
                    .stage
                    .filter(|_| self.target != Target::TerraformModule)
                    .map(|stage| format!(" -var-file={stage}.tfvars"));
                let variables: String =
                    values.iter().map(|(name, value)| format!(" -var {}={value}", name.to_snake_case())).collect();
                format!("terraform apply{}{variables}", file.unwrap_or_default())
            }
        }
    }

    fn azd_variables(&mut self) {
        let has_secrets = self.plan.parameters.iter().any(|parameter| parameter.is_secret);
        if has_secrets && self.target == Target::AzdBicep {
            self.paragraph("`azd up` asks for each secret once, and remembers it.");
        }
        let optional = self.plan.parameters.iter().filter(|it| it.default.is_some() || !it.stage_values.is_empty());
        let names: Vec<_> = optional.filter_map(|it| azd::variable(self.plan, it, self.target)).collect();
        if !names.is_empty() {
            self.paragraph(&format!(
                "To override a value, use `azd env set` with {}. azd pastes it into JSON, so escape quotes and \
                 backslashes.",
                crate::words::one_of(&names)
            ));
        }
    }

    fn module(&mut self) {
        self.paragraph(&format!(
            "This module configures no provider. `examples/{}` shows a call.",
            self.stage.unwrap_or("basic")
        ));
        let input = |parameter: &Parameter| {
            let default =
                parameter.default.as_ref().map_or("required".to_owned(), |default| plain_text(&hcl::source(default)));
            let name = format!("`{}`", parameter.name.to_snake_case());
            vec![name, variables::type_name(parameter.kind).to_owned(), default, plain_text(&parameter.description)]
        };
        self.heading("## Inputs");
        self.table(&["Name", "Type", "Default", "Description"], self.parameters.iter().map(input).collect());
        if !self.plan.outputs.is_empty() {
            let outputs = self
                .plan
                .outputs
                .iter()
                .map(|it| vec![format!("`{}`", it.name.to_snake_case()), plain_text(&it.description)]);
            self.heading("## Outputs");
            self.table(&["Name", "Description"], outputs.collect());
        }
    }

    fn marketplace(&mut self) {
        self.heading("## Package");
        self.commands(&[format!("zip {}.zip mainTemplate.json createUiDefinition.json", self.plan.name)]);
        self.paragraph("Upload the zip as a managed application's package, in Partner Center or a service catalog.");
        self.paragraph(
            "Certification is not assured. Run `Test-AzMarketplacePackage` first, check the current policy on \
             container images, and add your customer usage attribution id if Partner Center does not.",
        );
    }

    fn images(&mut self) {
        let is_pipeline_owned = |it: &&WorkloadPlan| it.has_foreign_image && it.source.is_none();
        for (position, workload) in self.plan.workloads.iter().enumerate().filter(|(_, it)| is_pipeline_owned(it)) {
            let resource = &self.plan.resources[workload.resource];
            let noun = if resource.kind == ResourceKind::Job { "containerapp job" } else { "containerapp" };
            self.heading(&format!("## The image of {}", resource.label));
            self.paragraph("Your pipeline deploys it, and a later deployment of these files leaves it alone.");
            let name = self.word(&resource.name, "NAME");
            self.commands(&[format!(
                "az {noun} update --resource-group {} --name {name} --image \"$IMAGE\"",
                self.group()
            )]);
            if let Some(exists) = self.plan.parameter_for(Purpose::Exists(position)) {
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

    fn domains(&mut self) {
        let Some(switch) = self.plan.domain_switch.as_deref() else { return };
        self.heading("## Custom domains");
        self.paragraph("Azure accepts a domain only once DNS points at the app. So deploy without the domains first:");
        self.commands(&[self.apply(&[(switch, "false")])]);
        self.paragraph("Create these records, with values from the outputs:");
        let (mut records, mut bindings) = (Vec::new(), vec![self.apply(&[(switch, "true")])]);
        for workload in &self.plan.workloads {
            let app = &self.plan.resources[workload.resource];
            for domain in &workload.domains {
                let host = self.word(&domain.name, "DOMAIN");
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
                        self.word(&app.name, "NAME"),
                        environment.map(|it| self.word(&it.name, "ENVIRONMENT")).unwrap_or_default(),
                    ));
                }
            }
        }
        self.table(&["Name", "Type", "Value"], records);
        self.paragraph("Then add the domains. Keep the records, because renewing a managed certificate needs them.");
        self.commands(&bindings);
    }

    fn releases(&mut self, workload: &WorkloadPlan, names: &Releases) {
        // ARM is sent the newest suffix again. azurerm would refuse that, and is sent none.
        let unchanged = if self.plan.resources[workload.resource].provider.sends_arm_body() { "r2" } else { "" };
        let steps = [
            ("First deployment: blue is r1.", ["r1", "r1", "", "blue", "100"]),
            ("Stage: change the image, and green is r2 with no traffic.", ["r2", "r1", "r2", "blue", "100"]),
            ("Shift: green takes 20 percent.", [unchanged, "r1", "r2", "blue", "80"]),
            ("Promote: green takes all.", [unchanged, "r1", "r2", "green", "100"]),
            ("Roll back: blue takes all again. Leave the image as it is.", [unchanged, "r1", "r2", "blue", "100"]),
        ];
        let parameters = [&names.release, &names.blue, &names.green, &names.live, &names.weight].map(String::as_str);
        let lines = steps.map(|(title, values)| {
            format!("# {title}\n{}", self.apply(&parameters.into_iter().zip(values).collect::<Vec<_>>()))
        });
        self.heading(&format!("## Blue/green releases of {}", self.plan.resources[workload.resource].label));
        self.commands(&lines);
        self.paragraph(
            "The next release, r3, takes the label that is not live. Every change to the template needs a suffix that \
             was never used.",
        );
    }
}

/// Users' text in a table cell, with nothing that Markdown would act on.
fn plain_text(text: &str) -> String {
    markdown_text(&one_line(text))
}
