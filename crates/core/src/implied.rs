//! What a definition means without saying it. Lowering supplies it, so rules must not ask for it.

use crate::azure::sizes::CONSUMPTION;
use crate::needs::Holder;
use crate::resources::{Owner, ResourceKind};
use crate::schema::{Any, At, Kind, Names, Place};

impl<'a> Place<'a> {
    /// What is deployed where this value is left out, spelt as the definition would spell it.
    pub fn implied_value(&self) -> Option<String> {
        match self.field.key {
            "name" if let Some(owner) = self.path.parent().and_then(Owner::at) => self.implied_name(owner),
            "activeRevisionsMode" if self.workload()?.as_app()?.blue_green().is_on() => Some("Multiple".to_owned()),
            "workloadProfileName" if self.project().environment().has_profiles() => Some(CONSUMPTION.to_owned()),
            "identity" if self.field.refers == Some(Names::Identity) => self.implied_identity(),
            _ => self.field.default.map(String::from),
        }
    }

    fn implied_name(&self, owner: Owner) -> Option<String> {
        let project = self.project();
        let is_found = match owner.kind() {
            ResourceKind::Network => !project.network().subnet_id().is_absent(),
            _ => project.place_of(owner).is_existing(),
        };
        project.default_name(owner).filter(|_| !is_found)
    }

    fn implied_identity(&self) -> Option<String> {
        let needs = self.workload()?.needs();
        let need = needs.iter().find(|need| need.is_holder_implied && Some(&need.because) == self.path.parent())?;
        let Holder::Identity(key) = need.holder else { return None };
        Some(key.to_owned())
    }

    /// The children, which for a container's `env` include the shared variables that it sees.
    pub(crate) fn effective_children(&self) -> Vec<At<'a, Any>> {
        let vars = || {
            let workload = self.workload().filter(|_| self.field.key == "env" && matches!(self.kind, Kind::List(_)))?;
            let container = self.project().descend(self.path.parent()?)?;
            Some(workload.env_of(&container.cast()).iter().map(|var| var.cast()).collect())
        };
        vars().unwrap_or_else(|| self.children())
    }
}
