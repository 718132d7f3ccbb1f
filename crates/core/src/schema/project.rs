//! The top of a definition: inputs, stages, and the resources that stand beside the workloads.

use super::*;
use crate::azure::REGIONS;

/// The version of the definition format that this release reads and writes.
pub const FORMAT_VERSION: i64 = 1;

shape!(Project {
    version: Integer = field("stowplan", "Format version", "The version of the definition format.")
        .required().literal();
    name: Text = field("name", "Project name", "Resources without a name of their own are named after it.")
        .required().literal();
    location: Text = field("location", "Region", "The Azure region. Left out, it is asked for at deployment.")
        .such_as(REGIONS).inputs_only();
    import_changes: Map<List<Text>> = field(
        "importChanges",
        "Changes by the import",
        "Where the output would differ from the imported files. Mend or accept each difference, and delete its entry.",
    )
    .literal()
    .advanced();
    tags: Map<Text> = field("tags", "Tags", "Put on every resource that the project creates.").inputs_only();
    ignore_tag_changes: Flag = field(
        "ignoreTagChanges",
        "Ignore changes to tags",
        "Terraform sets tags when it creates a resource, and then leaves them to others, such as Azure Policy.",
    )
    .default("false")
    .literal()
    .advanced();
    upgrade_moves: Flag = field(
        "upgradeMoves",
        "Move from 0.1's addresses",
        "Terraform moves resources from the addresses that Stowplan 0.1 gave them. Turn it off if your own code uses \
         one of those.",
    )
    .default("true")
    .literal()
    .advanced();
    inputs: Map<Input> = field(
        "inputs",
        "Inputs",
        "Values given at deployment: Terraform variables and Bicep parameters.",
    );
    stages: Map<Stage> = field("stages", "Stages", "Each stage gives values to inputs and becomes a values file.")
        .declares(Names::Stage);
    resource_group: ResourceGroup = field("resourceGroup", "Resource group", "The group that holds the project.");
    environment: Environment = field(
        "environment",
        "Environment",
        "The Container Apps environment in which everything runs.",
    );
    workspace: Workspace = field("workspace", "Log Analytics workspace", "Where a new environment sends its logs.");
    app_insights: Neighbour = field(
        "appInsights",
        "Application Insights",
        "Traces and metrics, kept in the workspace.",
    );
    network: Network = field(
        "network",
        "Network",
        "A subnet of your own for a new environment, and a place for private endpoints.",
    );
    registry: ProjectRegistry = field(
        "registry",
        "Container registry",
        "Workloads that pull from it get a registry entry and the AcrPull role.",
    );
    key_vault: KeyVault = field(
        "keyVault",
        "Key Vault",
        "Identities that read its secrets get the Key Vault Secrets User role.",
    );
    identities: Map<Identity> = field("identities", "Identities", "User-assigned managed identities.")
        .declares(Names::Identity);
    services: Map<BackingService> = field(
        "services",
        "Services",
        "Databases, storage, queues and caches that workloads use.",
    ).declares(Names::Service);
    shared_env: Map<List<EnvVar>> = field(
        "sharedEnv",
        "Shared env vars",
        "Named sets of variables that several workloads use.",
    ).declares(Names::SharedEnv);
    apps: Map<App> = field(
        "apps",
        "Apps",
        "The key names the Terraform resource, the Bicep module and the azd service.",
    ).declares(Names::App);
    jobs: Map<Job> = field(
        "jobs",
        "Jobs",
        "The key names the Terraform resource, the Bicep module and the azd service.",
    );
    outputs: Map<Text> = field(
        "outputs",
        "Outputs",
        "Values that a deployment prints, and that a module gives its caller.",
    );
    state: State = field(
        "state",
        "Terraform state",
        "Keeps Terraform's state in a storage account, which the bootstrap creates.",
    );
    pipeline: Pipeline = field("pipeline", "Pipeline", "A GitHub Actions workflow that builds and deploys each stage.");
    adopt: Adoption = field("adopt", "Adoption", "How the output takes over a system that is running.").advanced();
    ignore: Map<Text> = field(
        "ignore",
        "Rules switched off",
        "The name of a rule, and why it does not apply to this project.",
    ).literal().advanced();
});

shape!(Input {
    kind: Text = field("type", "Type", "Left out, it follows from the values.")
        .one_of(&["string", "number", "boolean"]).literal();
    default: Text = field("default", "Default", "Used where a stage gives no value.").literal();
    description: Text = field("description", "Description", "Shown to whoever deploys.").literal();
    secret: Flag = field("secret", "Secret", "The value is asked for at deployment and written to no file.")
        .default("false").literal();
    allowed: List<Text> = field("allowed", "Allowed values", "For text. A deployment refuses any other value.")
        .literal().advanced();
    minimum: Integer = field("minimum", "Minimum", "For a whole number.").literal().advanced();
    maximum: Integer = field("maximum", "Maximum", "For a whole number.").literal().advanced();
    min_length: Integer = field("minLength", "Least length", "For text.").range(0, UNLIMITED).literal().advanced();
    max_length: Integer = field("maxLength", "Greatest length", "For text.").range(1, UNLIMITED).literal().advanced();
    terraform: Text = field(
        "terraform",
        "From your Terraform",
        "A reference into your own files beside the output, such as azurerm_search_service.main.name.",
    )
    .literal()
    .advanced();
    imported_from: Text = field("importedFrom", "Imported from", "The expression that this input stands for.")
        .literal().advanced();
});

shape!(Stage {
    inputs: Map<Text> = field("inputs", "Values", "The value of each input that differs in this stage.").literal();
});

shape!(
    /// A resource that the project either creates or finds.
    Neighbour {
        name: Text = NAME;
        existing: Flag = EXISTING;
        resource_group: Text = IN_GROUP;
        id: Text = ID;
        tags: Map<Text> = TAGS;
    }
);

pub(super) const NAME: Field =
    field("name", "Name", "Left out, it is named after the project.").inputs_only().also_for_existing();
pub(super) const EXISTING: Field = field("existing", "Exists already", "Look it up by name instead of creating it.")
    .default("false")
    .literal()
    .also_for_existing();
pub(super) const IN_GROUP: Field =
    field("resourceGroup", "In resource group", "Where the existing resource is, if not in the project's group.")
        .inputs_only()
        .also_for_existing();
pub(super) const ID: Field = field("id", "Resource id", "The full id of an existing resource, in place of its name.")
    .inputs_only()
    .also_for_existing();
pub(super) const TAGS: Field = field("tags", "Tags", "Added to the project's tags.").inputs_only().advanced();

pub(crate) const MOVED_FROM: Field = field(
    "movedFrom",
    "Earlier key",
    "The key under which it was deployed before, so that Terraform moves it. Separate several by commas, oldest first.",
)
.literal()
.also_for_existing()
.advanced();

pub const ITEM_ENABLED: Field =
    field("enabled", "Deployed", "Use a true/false input to deploy it in some stages only.")
        .default("true")
        .inputs_only()
        .ours()
        .also_for_existing()
        .advanced();

pub(crate) const PROVIDER: Field =
    field("provider", "Terraform provider", "azapi can express every setting; azurerm gives plainer code.")
        .one_of(&["azurerm", "azapi"])
        .default("azurerm")
        .literal()
        .ours()
        .also_for_existing()
        .advanced();

shape!(Grant {
    role: Text = field("role", "Role", "The name of a built-in role, or the GUID of any role.")
        .such_as(crate::azure::ROLE_NAMES).required().literal();
    scope: Text = field("scope", "On resource", "The full id of the resource or resource group.").required();
    enabled: Flag = ITEM_ENABLED;
});

impl At<'_, Neighbour> {
    pub fn is_existing(&self) -> bool {
        self.id().is_set() || self.existing().is_on()
    }
}

impl<'a> At<'a, Project> {
    /// Every app, then every job.
    pub fn workloads(&self) -> Vec<At<'a, Workload>> {
        let mut workloads = self.apps().children();
        workloads.extend(self.jobs().children());
        workloads
    }
}
