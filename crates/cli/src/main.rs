//! The `stowplan` command.

mod baseline;
mod changes;
mod check;
mod commands;
mod cost;
mod diff;
mod disk;
mod generate;
mod github;
mod lsp;
mod out_folder;
mod report;
mod sarif;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use stowplan_core::Target;
use stowplan_core::editing::gallery;

/// A check is mostly small allocations.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Checks, renders and imports definitions of Azure Container Apps and jobs.
///
/// Exit status: 0 for no error, 1 for errors found, 2 for unreadable input or wrong usage.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
// The options of a command are built only if it is the one that runs.
#[command(defer = true)]
enum Command {
    /// Write a stowplan.yaml to start from
    Init(Init),
    /// Report what Azure would refuse, and what would misbehave
    Check(Check),
    /// Write the files of a target
    Render(Render),
    /// Turn Terraform, Bicep, ARM, az YAML or Compose into a definition
    Import(Import),
    /// Say what deploying NEW over OLD would do
    Diff(Diff),
    /// Estimate what each stage costs a month
    Cost(Cost),
    /// Serve an editor, by the Language Server Protocol on standard input and output
    Lsp {
        /// Some editors pass this. There is no other way
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Say what a rule checks, and why; without a rule, print the page of all rules
    Explain { rule: Option<String> },
    /// Print the JSON Schema of a definition
    Schema {
        #[arg(long, value_enum, default_value_t = SchemaFormat::Json)]
        format: SchemaFormat,
    },
}

#[derive(Args)]
struct Init {
    #[arg(default_value = "web-app", value_parser = template_names())]
    template: String,
    /// The file to create
    #[arg(long, value_name = "FILE", default_value = "stowplan.yaml")]
    out: PathBuf,
}

fn template_names() -> PossibleValuesParser {
    gallery::templates().iter().map(|it| PossibleValue::new(it.name).help(it.description)).collect::<Vec<_>>().into()
}

#[derive(Args)]
struct Check {
    /// Definitions, or files and folders to read in place
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Add the limits of this target [default: the language of each file]
    #[arg(long)]
    target: Option<Target>,
    /// Check one stage alone
    #[arg(long)]
    stage: Option<String>,
    /// Enforce a platform team's policy
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// Apply the safe fixes, in definitions, Terraform, Bicep and templates
    #[arg(long)]
    fix: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Exit with status 1 on a finding of this level or a graver one
    #[arg(long, value_enum, value_name = "LEVEL", default_value_t = Level::Error)]
    fail_on: Level,
    /// Leave out the findings that this file accepts
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Accept today's findings in this file
    #[arg(long, value_name = "FILE", conflicts_with = "baseline")]
    write_baseline: Option<PathBuf>,
}

#[derive(Args)]
struct Render {
    /// A definition, or a file or folder to import
    path: PathBuf,
    /// terraform, terraform-module, azapi, cloudastro, bicep, arm, marketplace, azd-bicep or azd-terraform
    #[arg(long)]
    target: Target,
    /// The folder to write the files into
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Enforce a platform team's policy
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// Also overwrite files that were edited, or that Stowplan did not write
    #[arg(long)]
    force: bool,
    /// Write nothing, and fail if DIR is not what would be written
    #[arg(long, conflicts_with = "force")]
    check: bool,
    /// Render though an import would deploy something differently than its source
    #[arg(long)]
    accept_changes: bool,
}

#[derive(Args)]
struct Import {
    /// The file or folder to import
    path: PathBuf,
    /// Take this Terraform folder or this file alone
    #[arg(long, value_name = "PATH")]
    root: Option<String>,
    /// Write the definition to a new file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Give a variable or parameter a value that beats every file's
    #[arg(long = "var", value_name = "NAME=VALUE", value_parser = name_and_value)]
    variables: Vec<(String, String)>,
    /// The value of terraform.workspace
    #[arg(long, value_name = "NAME")]
    workspace: Option<String>,
    /// Take the workloads of this Container Apps environment
    #[arg(long, value_name = "NAME")]
    environment: Option<String>,
    /// Keep what is running: reuse its names and its Terraform state, and destroy nothing
    #[arg(long)]
    adopt: bool,
    /// Take Compose's PostgreSQL and Redis containers as the managed services
    #[arg(long)]
    managed_services: bool,
    /// Accept all that would be deployed differently than in the source
    #[arg(long)]
    accept_changes: bool,
}

fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned())).ok_or("write it as NAME=VALUE")
}

#[derive(Args)]
struct Diff {
    /// The definition that is deployed, or a file or folder to import
    old: PathBuf,
    /// The definition that would be deployed next, or a file or folder to import
    new: PathBuf,
    /// The target that deploys them
    #[arg(long, default_value_t = Target::Terraform)]
    target: Target,
    /// Compare one stage alone
    #[arg(long)]
    stage: Option<String>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t = DiffFormat::Text)]
    format: DiffFormat,
    /// Exit with status 1 on such a change, or if a definition cannot be understood
    #[arg(long, value_enum, value_name = "EFFECT")]
    fail_on: Option<Gate>,
}

#[derive(Args)]
struct Cost {
    /// A definition, or a file or folder to import
    path: PathBuf,
    /// Price one stage alone
    #[arg(long)]
    stage: Option<String>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t = CostFormat::Text)]
    format: CostFormat,
}

#[derive(Clone, Copy, ValueEnum)]
enum CostFormat {
    Text,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
enum DiffFormat {
    Text,
    Json,
    Markdown,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Gate {
    /// Anything is destroyed or replaced
    Destroy,
    /// The same, or anything restarts
    Restart,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

#[derive(Clone, Copy, ValueEnum)]
enum Level {
    Error,
    Warning,
}

#[derive(Clone, Copy, ValueEnum)]
enum SchemaFormat {
    Json,
    Typescript,
    Markdown,
}

/// What a command prints, and whether it found errors.
#[derive(Default)]
struct Outcome {
    stdout: String,
    stderr: String,
    has_errors: bool,
}

/// Why a command could not do its work.
type Failure = Box<dyn std::error::Error>;

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Init(arguments) => commands::init(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Render(arguments) => commands::render(&arguments),
        Command::Import(arguments) => commands::import(&arguments),
        Command::Diff(arguments) => diff::run(&arguments),
        Command::Cost(arguments) => commands::cost(&arguments),
        Command::Lsp { .. } => lsp::serve(),
        Command::Explain { rule } => commands::explain(rule.as_deref()),
        Command::Schema { format } => Ok(commands::schema(format)),
    };
    let printed = outcome.and_then(|outcome| {
        let _ = std::io::stderr().write_all(outcome.stderr.as_bytes());
        match std::io::stdout().write_all(outcome.stdout.as_bytes()) {
            // A reader such as `head` has seen enough.
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
                Err(format!("cannot write the output: {error}").into())
            }
            _ => Ok(outcome.has_errors),
        }
    });
    match printed {
        Ok(has_errors) => ExitCode::from(u8::from(has_errors)),
        Err(failure) => {
            let _ = writeln!(std::io::stderr(), "error: {}", report::printable(&failure.to_string()));
            ExitCode::from(2)
        }
    }
}
