//! The choices that an import leaves to its user.

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ImportOptions {
    /// Takes this Terraform folder or this file alone.
    pub root: Option<String>,
    /// Names and values of variables, which beat those of every file.
    pub variables: Vec<(String, String)>,
    /// The value of `terraform.workspace`.
    pub workspace: Option<String>,
    /// Where the workloads are in several environments, the one to take.
    pub environment: Option<String>,
    /// Keeps what is running: its names, and its addresses in Terraform's state.
    pub adopt: bool,
    /// Takes Compose's PostgreSQL and Redis containers as managed services.
    pub managed_services: bool,
    /// The name of the folder that the paths start in, for a project that nothing else names.
    pub folder_name: Option<String>,
}
