//! Where Terraform's state is kept, and the pipeline that deploys.

use super::*;

shape!(State {
    storage_account: Text = field(
        "storageAccount",
        "Storage account",
        "3 to 24 lower-case letters and digits, unique worldwide.",
    )
    .required()
    .literal();
    resource_group: Text = field(
        "resourceGroup",
        "In resource group",
        "Left out, it is named after the project, and ends in -delivery.",
    )
    .literal()
    .advanced();
});

shape!(Pipeline {
    github: Text = field("github", "GitHub repository", "Its owner and name, such as acme/shop.").required().literal();
    approve: List<Text> = field(
        "approve",
        "Stages that need approval",
        "Someone must approve each run before it touches these.",
    )
    .literal()
    .one_or_many()
    .refers(Names::Stage);
    branch: Text = field("branch", "Branch", "A push to it deploys, and a pull request into it gets a plan.")
        .default("main").literal();
    folder: Text = field(
        "folder",
        "Folder of the output",
        "Where the rendered files are in the repository, such as infra.",
    )
    .default(".")
    .literal();
    environment_prefix: Text = field(
        "environmentPrefix",
        "Prefix of the environments",
        "Keeps apart the GitHub environments of two projects in one repository.",
    )
    .literal()
    .advanced();
    runner: Text = field(
        "runner",
        "Runner",
        "The label of the machines that run it. A private registry needs one in its network.",
    )
    .default("ubuntu-24.04")
    .literal()
    .advanced();
});

fn is_made_of(text: &str, marks: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
}

/// Each of these stands in a workflow, where other characters could be read as an expression or a pattern.
pub mod spelling {
    use super::is_made_of;

    pub fn is_repository(text: &str) -> bool {
        text.split_once('/').is_some_and(|(owner, name)| {
            let is_owner = is_made_of(owner, "-_") && owner.len() <= 39 && !owner.starts_with('-');
            let is_name = is_made_of(name, "-_.") && name.len() <= 100 && !matches!(name, "." | "..");
            is_owner && is_name && name.strip_suffix(".git").is_none()
        })
    }

    pub fn is_branch(text: &str) -> bool {
        is_path(text) && !text.ends_with('/') && !text.starts_with("refs/")
    }

    /// A folder inside the repository.
    pub fn is_path(text: &str) -> bool {
        text.trim_end_matches('/')
            .split('/')
            .all(|step| is_made_of(step, "-_.") && step != ".." && !step.starts_with('-'))
    }

    pub fn is_label(text: &str) -> bool {
        is_made_of(text, "-_.")
    }

    pub fn is_storage_account(text: &str) -> bool {
        (3..=24).contains(&text.len()) && text.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit())
    }

    pub fn is_group(text: &str) -> bool {
        is_made_of(text, "-_.()") && text.len() <= 90 && !text.ends_with('.')
    }
}

impl<'a> At<'a, Project> {
    /// The jobs that have `runBefore`, each after those that it waits for. Those in a cycle are left out.
    pub fn first_jobs(&self) -> Vec<At<'a, Job>> {
        let mut waiting = self.jobs().values();
        waiting.retain(|job| !job.run_before().items().is_empty());
        let mut ordered = Vec::new();
        loop {
            let is_free = |job: &At<Job>| waiting.iter().all(|other| !other.runs_before(job.key()));
            let Some(position) = waiting.iter().position(is_free) else { return ordered };
            ordered.push(waiting.remove(position));
        }
    }
}

impl At<'_, Pipeline> {
    /// Whether it runs on GitHub's own machines, whose addresses change.
    pub fn is_hosted(&self) -> bool {
        let is_githubs = |label: &str| ["ubuntu-", "windows-", "macos-"].iter().any(|start| label.starts_with(start));
        self.runner().get().is_none_or(|label| is_githubs(&label))
    }
}

impl At<'_, Job> {
    pub fn runs_before(&self, key: &str) -> bool {
        self.run_before().items().iter().any(|later| later.raw() == Some(key))
    }
}
