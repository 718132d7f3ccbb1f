//! What an import leaves for the first deployment over a running system.

use super::*;

shape!(Adoption {
    backend: Backend = field("backend", "Terraform backend", "Where the running system's Terraform state is kept.");
    resources: Map<Adopted> = field(
        "resources",
        "Resources",
        "The running resources, each under its address in the generated Terraform.",
    );
    leave: List<Text> = field("leave", "Left running", "Addresses that leave Terraform's state, and are not destroyed.")
        .literal();
});

shape!(Backend {
    kind: Text = field("type", "Type", "Such as azurerm.").required().literal();
    settings: Map<Text> = field("settings", "Settings", "The arguments of the backend's block, without any secret.")
        .literal();
});

shape!(Adopted {
    from: List<Text> = field(
        "from",
        "Earlier address",
        "Its address in the present state. Each stage may have another.",
    )
    .literal().one_or_many();
    import: Flag = field("import", "Import", "Import it, because it is running and no Terraform state has it \
                                              yet.").default("false").literal();
    name: Text = field("name", "Name", "The name that it has in Azure, where Stowplan would choose another.")
        .inputs_only();
    guid_of: List<Text> = field(
        "guidOf",
        "Name is the GUID of",
        "For a role assignment: the arguments of `guid()` that made its name.",
    );
    ignore_changes: List<Text> = field("ignoreChanges", "Ignore changes to", "Added to Terraform's `ignore_changes`.")
        .literal();
} in Form::Short("from"));

/// A backend's `key` is the name of its state.
pub fn is_secret_of_backend(name: &str, value: &str) -> bool {
    ["client_certificate", "credentials"].contains(&name) || name != "key" && crate::secrets::is_credential(name, value)
}

/// Each of these is written into Terraform as code, so it may be nothing else.
pub mod syntax {
    use std::sync::LazyLock;

    use regex_lite::Regex;

    const NAME: &str = r"[A-Za-z_][\w-]*";
    /// An index that needs no escape.
    const KEY: &str = r#"(\[\d{1,9}\]|\["[^"\\$%\x00-\x1f]*"\])"#;

    fn whole(pattern: &str) -> Regex {
        Regex::new(&format!("^{pattern}$")).expect("the pattern is valid")
    }

    pub fn is_name(text: &str) -> bool {
        static PATTERN: LazyLock<Regex> = LazyLock::new(|| whole(NAME));
        PATTERN.is_match(text)
    }

    /// Such as `module.apps["web"].azurerm_container_app.this[0]`.
    pub fn is_instance(text: &str) -> bool {
        static PATTERN: LazyLock<Regex> =
            LazyLock::new(|| whole(&format!(r"(module\.{NAME}{KEY}?\.)*[a-z0-9]+_[\w-]+\.{NAME}{KEY}?")));
        PATTERN.is_match(text)
    }

    /// A resource or a module, with all its instances.
    pub fn is_block(text: &str) -> bool {
        static PATTERN: LazyLock<Regex> = LazyLock::new(|| whole(&format!(r"(module\.{NAME}\.)*{NAME}\.{NAME}")));
        PATTERN.is_match(text) && !text.starts_with("data.")
    }

    /// The block that declares an instance: its address without any index.
    pub fn block_of(instance: &str) -> String {
        static INDEX: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#"\[(\d+|"(\\.|[^"\\])*")\]"#).expect("the pattern is valid"));
        INDEX.replace_all(instance, "").into_owned()
    }

    /// Such as `template[0].container[0].env`.
    pub fn is_argument(text: &str) -> bool {
        static PATTERN: LazyLock<Regex> = LazyLock::new(|| whole(&format!(r"{NAME}(\.{NAME}|{KEY})*")));
        PATTERN.is_match(text)
    }
}
