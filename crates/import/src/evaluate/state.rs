//! What Terraform's state knows of the files: the addresses of their resources, and where the state itself is.

use std::collections::BTreeSet;
use std::rc::Rc;

use stowplan_core::document::{Origin, quote_json};
use stowplan_core::schema::syntax;

use super::{Caller, Env, Evaluator};
use crate::syntax::{Language, ProviderBlock};
use crate::value::Val;

/// Which instance of a declaration something is.
pub(super) enum Round {
    Only,
    /// The one that `count = condition ? 1 : 0` makes.
    Switched,
    Numbered(Rc<str>),
    Keyed(Rc<str>),
    /// It stands for the rounds of a loop that cannot be evaluated.
    Unknown,
}

impl Round {
    pub fn key(&self) -> Option<String> {
        match self {
            Self::Numbered(key) | Self::Keyed(key) => Some(key.to_string()),
            Self::Only | Self::Switched | Self::Unknown => None,
        }
    }

    /// What follows the declaration's name in its address.
    pub fn index(&self) -> Option<String> {
        match self {
            Self::Only => Some(String::new()),
            Self::Switched => Some("[0]".to_owned()),
            Self::Numbered(number) => Some(format!("[{number}]")),
            Self::Keyed(key) => Some(format!("[{}]", quote_json(key))),
            Self::Unknown => None,
        }
    }
}

impl Evaluator<'_> {
    /// The address of each `resource` and `module` block, whether or not it has an instance in this stage.
    pub fn state_blocks(&self) -> BTreeSet<String> {
        let mut blocks = BTreeSet::new();
        for frame in self.frames.iter().filter(|frame| frame.unit.language == Language::Terraform) {
            let Some(prefix) = frame.state_prefix.as_deref().map(syntax::block_of) else { continue };
            let names = frame.unit.declarations.iter().filter(|name| !name.starts_with("data."));
            blocks.extend(names.map(|name| format!("{prefix}{name}")));
        }
        blocks
    }

    /// The type and the settings of a root's backend.
    pub fn backend_of(&mut self, root: &Env) -> Option<(String, Val)> {
        let (kind, body) = self.frames[root.frame].unit.backend.clone()?;
        Some((kind, self.eval(&body, root).at(&body.origin)))
    }

    /// The other configuration of its provider that a resource names, or that a module around it is given.
    pub fn provider_alias_of(&self, id: usize) -> Option<String> {
        let mut alias = self.declaration_of(id)?.provider_alias.clone();
        let mut frame = self.instances[id].env.frame;
        while let (None, Caller::Module { symbol, env, .. }) = (&alias, &self.frames[frame].caller) {
            frame = env.frame;
            alias.clone_from(&self.frames[frame].unit.declaration(symbol)?.provider_alias);
        }
        alias
    }

    pub fn subscription_of(&mut self, root: &Env) -> Option<(String, Option<Origin>)> {
        let provider = self.providers_of(root).into_iter().find(ProviderBlock::is_own)?;
        let value = self.eval(&provider.subscription?, root);
        let id = value.text().filter(|id| stowplan_core::azure::is_guid(id) && !self.is_secret(&value))?;
        Some((id.to_string(), provider.origin))
    }

    pub fn providers_of(&self, root: &Env) -> Vec<ProviderBlock> {
        self.frames[root.frame].unit.providers.clone()
    }

    /// The address of the remote module whose stand-in declares a resource.
    pub fn remote_module_of(&self, id: usize) -> Option<String> {
        let Caller::Module { symbol, env, .. } = &self.frames[self.instances[id].env.frame].caller else { return None };
        match &self.frames[env.frame].unit.declaration(symbol)?.what {
            crate::syntax::DeclarationKind::Module(source) => Some(source.clone()),
            crate::syntax::DeclarationKind::Resource(_) | crate::syntax::DeclarationKind::Nested(_) => None,
        }
    }

    /// How the file that declares a resource refers to it.
    pub fn symbol_of(&self, id: usize) -> &str {
        &self.instances[id].symbol
    }
}
