//! The steps of a first deployment over a system that is running.

use heck::ToSnakeCase;

use super::{Readme, plain_text};
use crate::Target;

impl Readme<'_> {
    /// Whether the output goes on with a state that other files have made.
    pub(super) fn takes_over_state(&self) -> bool {
        let is_moved = self.plan.resources.iter().any(|it| it.adopted.as_ref().is_some_and(|it| !it.from.is_empty()));
        is_moved || self.plan.adoption.as_ref().is_some_and(|adoption| !adoption.left.is_empty())
    }

    pub(super) fn adoption(&mut self) {
        let Some(adoption) = &self.plan.adoption else { return };
        self.heading("## Take over what is running");
        if self.target != Target::Terraform {
            return self.paragraph(
                "These files deploy under the names that are there. Give each input the value that it has now, and \
                 run the last command below as a what-if first. It should create nothing.",
            );
        }
        if self.takes_over_state() {
            self.paragraph(
                "These files replace your earlier ones, and go on with their state. Before you remove those, keep a \
                 copy with `terraform state pull`. It holds each value that an input below stands for, under the \
                 address that the input names. Keep those values, for the state will forget them.",
            );
            if self.plan.state.is_none() {
                self.paragraph(
                    "Give `terraform init` the same `-backend-config` as before, and use the same workspace.",
                );
            }
        }
        if let Some(switch) = &adoption.switch {
            self.paragraph(&format!(
                "The first apply imports each resource, and fails if one is not there. Give each input the value that \
                 it has now. For a stage that is new, add `-var {}=false`.",
                switch.to_snake_case()
            ));
        }
        if !adoption.left.is_empty() {
            self.paragraph("These keep running, and leave the state. Import them into another configuration:");
            self.table(&["Address"], adoption.left.iter().map(|(address, _)| vec![plain_text(address)]).collect());
        }
        self.paragraph("Read the plan before you confirm it. It should have nothing to add, and nothing to destroy.");
    }
}
