//! The README that comes with each output: the commands that deploy it, and the steps that no template can take.

mod adoption;
mod delivery;
mod deploy;
mod later_steps;
mod services;
mod shell;

use heck::ToSnakeCase;

use super::terraform::{hcl, variables};
use super::writer::{File, Token, Writer};
use crate::Target;
use crate::plan::{Parameter, Plan};
use crate::words::{markdown_text, one_line};

/// `parameters` are those that the target's files declare.
pub fn readme(plan: &Plan, target: Target, parameters: Vec<Parameter>, uses_azapi: bool) -> File {
    let shell = shell::Variables::new(plan);
    let mut readme = Readme { plan, target, parameters, uses_azapi, shell, out: Writer::default() };
    // The first commands set the shell variables that later ones use, and only writing those tells which they are.
    readme.write();
    readme.out = Writer::default();
    readme.write();
    readme.out.finish("README.md")
}

struct Readme<'p> {
    plan: &'p Plan,
    target: Target,
    parameters: Vec<Parameter>,
    uses_azapi: bool,
    shell: shell::Variables<'p>,
    out: Writer,
}

impl Readme<'_> {
    fn write(&mut self) {
        self.heading(&format!("# {}", self.plan.name));
        self.paragraph(super::manifest::NOTICE);
        if self.target != Target::Marketplace {
            self.adoption();
        }
        self.delivery();
        match self.target {
            Target::Marketplace => return self.marketplace(),
            Target::TerraformModule => self.module(),
            _ => self.deploy(),
        }
        if self.target == Target::TerraformModule {
            self.shell_variables_alone();
        }
        self.environment_mode();
        self.services();
        self.registrations();
        self.images();
        self.domains();
        if self.plan.pipeline.is_none() {
            self.releases();
        }
    }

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

    fn module(&mut self) {
        self.paragraph(&format!(
            "This module configures no provider. `examples/{}` shows a call.",
            self.plan.stages.first().map_or("basic", String::as_str)
        ));
        if self.uses_azapi {
            self.paragraph(
                "Set `ignore_no_op_changes = false` on your azapi provider, as the example does. Without it, removing \
                 a setting deploys nothing.",
            );
        }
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
}

/// Users' text in a table cell, with nothing that Markdown would act on.
fn plain_text(text: &str) -> String {
    markdown_text(&one_line(text))
}
