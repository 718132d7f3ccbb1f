//! What an `azure.yaml` says, and what the files that it names hold.

use super::Dockerfile;
use crate::document::Node;

#[derive(Clone, Debug, Default)]
pub struct AzdProject {
    pub document: Node,
    /// Those that run as container apps or jobs.
    pub services: Vec<AzdService>,
    /// Whether the root is the one that `azd provision` deploys, and not the module of one service.
    pub is_main: bool,
    /// The values that azd passes to the root, by their names, before it fills in its variables.
    pub parameters: Node,
    /// The names of the root's own parameters.
    pub declared_parameters: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct AzdService {
    pub name: String,
    pub settings: Node,
    pub dockerfile: Option<Dockerfile>,
    /// A template of its own creates its app when azd deploys it.
    pub has_own_module: bool,
    /// Its code has a settings file that says where it listens.
    pub has_own_endpoints: bool,
    pub stray_copy: Option<StrayCopy>,
}

/// Something that a Dockerfile copies, and that lies outside the build context.
#[derive(Clone, Debug)]
pub struct StrayCopy {
    pub source: String,
    /// The context in which it would be found, from the service's folder.
    pub context: String,
}

impl AzdProject {
    /// Whether a script runs along with azd's own steps, and so may do what seems to be missing.
    pub fn has_hooks(&self) -> bool {
        self.document.get("hooks").is_some() || self.services.iter().any(|it| it.settings.get("hooks").is_some())
    }
}
