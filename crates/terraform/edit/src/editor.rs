//! A project's code with the edits made so far, and what it evaluates to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use unclick_disk::Mark;
use unclick_model::{Address, Expr, Step};
use unclick_terraform::Printer;

use crate::evaluate::{Evaluation, Evaluator, Facts, Resource, identity};
use crate::files::{File, Files};
use crate::gaps::decoded;
use crate::search::is_invertible;
use crate::traced::{ModuleInstance, Scope, Source, Traced};
use crate::{Error, Setup};

/// A shorter value of a sensitive variable, such as a user's name, is not looked for in other values.
const MIN_KNOWN_SECRET_LENGTH: usize = 8;

/// A shorter secret could be a part of any text by chance.
const MIN_EMBEDDED_LENGTH: usize = 4;

pub(crate) fn is_secret_in(secret: &str, text: &str) -> bool {
    secret == text || (secret.len() >= MIN_EMBEDDED_LENGTH && text.contains(secret))
}

/// Edits one root module and the modules that it calls. It writes nothing to disk.
#[derive(Clone)]
pub struct Editor {
    pub(crate) setup: Rc<Setup>,
    pub(crate) facts: Rc<Facts>,
    pub(crate) files: Files,
    pub(crate) evaluation: Rc<Evaluation>,
    /// One for each of `Setup::other_runs`.
    pub(crate) other_runs: Vec<Rc<Evaluation>>,
    /// By value, a name for its variable.
    pub(crate) secrets: Rc<BTreeMap<String, String>>,
    /// By value, the attribute that code refers to in its place.
    pub(crate) identifiers: Rc<BTreeMap<String, (Address, Vec<Step>)>>,
}

/// A text file that is made or changed.
#[derive(Clone)]
pub struct Edited {
    pub path: PathBuf,
    /// None for a new file.
    pub old: Option<String>,
    pub new: String,
    pub mark: Mark,
    /// Whether it is kept out of git.
    pub is_private: bool,
    /// Whether it gives a value to a sensitive variable, or did.
    pub holds_secrets: bool,
}

impl Editor {
    /// Reads and evaluates the code. `earlier` has the edits for another root module, which may share its modules.
    pub fn new(setup: Rc<Setup>, mut facts: Facts, earlier: Option<&Self>) -> Result<Self, Error> {
        let files = earlier.map(|earlier| earlier.files.clone()).unwrap_or_default();
        facts.inputs = Evaluator::new(&files, &setup, &setup.run, &facts).run()?.overridden;
        let (evaluation, other_runs, identifiers) = Default::default();
        let secrets = earlier.map(|earlier| earlier.secrets.clone()).unwrap_or_default();
        let mut editor =
            Self { setup, facts: facts.into(), files: Files::default(), evaluation, other_runs, secrets, identifiers }
                .with_files(files)?;
        for ((calls, name), value) in &editor.evaluation.clone().named {
            let Some(name) = name.strip_prefix("var.").filter(|_| calls.is_empty() && value.is_secret()) else {
                continue;
            };
            value.visit(&mut |part| {
                part.text()
                    .iter()
                    .filter(|text| text.len() >= MIN_KNOWN_SECRET_LENGTH)
                    .for_each(|text| editor.add_secret(name, text));
            });
        }
        Ok(editor)
    }

    pub(crate) fn with_files(&self, files: Files) -> Result<Self, Error> {
        let evaluate = |run| Evaluator::new(&files, &self.setup, run, &self.facts).run().map(Rc::new);
        let (evaluation, other_runs) =
            (evaluate(&self.setup.run)?, self.setup.other_runs.iter().map(evaluate).collect::<Result<_, _>>()?);
        Ok(Self { files, evaluation, other_runs, ..self.clone() })
    }

    /// From now on, code gets a sensitive variable in place of this text. The name is for a new one.
    pub fn add_secret(&mut self, name: &str, value: &str) {
        if !value.is_empty() && !self.secrets.contains_key(value) {
            Rc::make_mut(&mut self.secrets).insert(value.to_owned(), name.to_owned());
        }
    }

    /// The texts that are known to be secret.
    pub fn secrets(&self) -> impl Iterator<Item = &String> {
        self.secrets.keys()
    }

    /// From now on, code gets a reference in place of this text. The first resource to claim a text keeps it.
    pub fn add_identifier(&mut self, value: &str, address: &Address, attribute: &str) {
        Rc::make_mut(&mut self.identifiers)
            .entry(value.to_owned())
            .or_insert_with(|| (address.clone(), Step::path(attribute)));
    }

    /// What a resource's block sets. What only Terraform can work out is `Unreadable`.
    pub fn configuration(&self, address: &Address) -> Option<&Expr> {
        self.resource(address).map(|resource| &resource.plain)
    }

    /// The file and the line of a setting, or of the nearest thing around it that the code has.
    pub fn place(&self, address: &Address, path: &[Step]) -> Option<(PathBuf, usize)> {
        let resource = self.resource(address)?;
        let sites = self.along(address, path).into_iter().rev().filter_map(|value| {
            value
                .site()
                .map(|site| (site.scope.clone(), site.node.span.start))
                .or_else(|| value.entries().last().map(|entry| (entry.scope.clone(), entry.span.start)))
        });
        let (scope, offset) = sites.chain([(resource.site.scope.clone(), resource.site.block.span.start)]).next()?;
        Some((scope.file.path.clone(), scope.file.line(offset)))
    }

    /// Whether a setting takes anything from a secret, or from a variable that is given outside the files.
    pub fn takes_secret(&self, address: &Address, path: &[Step]) -> bool {
        let (along, mut found) = (self.along(address, path), false);
        let is_hidden = |value: &Traced| match *value.source {
            Source::Input(_) => true,
            Source::Reference(..) => {
                value.is_secret() || value.text().is_some_and(|text| self.secrets.contains_key(&text))
            }
            _ => value.is_secret(),
        };
        along.get(path.len()).iter().for_each(|value| value.visit(&mut |part| found |= is_hidden(part)));
        found || along.iter().any(is_hidden)
    }

    /// A resource's configuration, then the value after each step, as far as the code has them.
    pub(crate) fn along(&self, address: &Address, path: &[Step]) -> Vec<Traced> {
        let mut steps = path.iter();
        let next = |value: &Traced| {
            let container = value.document().unwrap_or_else(|| value.clone());
            match steps.next()? {
                Step::Index(at) => container.items()?.get(*at).cloned(),
                Step::Attribute(name) | Step::Key(name) => container.members()?.get(name).cloned(),
            }
        };
        std::iter::successors(self.resource(address).map(|resource| resource.config.clone()), next).collect()
    }

    /// Whether a text holds a secret that is known, also in base64.
    pub fn has_secret(&self, text: &str) -> bool {
        let holds = |text: &str| self.secrets.keys().any(|secret| is_secret_in(secret, text));
        holds(text) || decoded(text).is_some_and(|inner| holds(&inner))
    }

    /// The files that differ from those of an earlier state of this editor.
    pub fn edits_of(&self, earlier: &Self) -> Vec<&Path> {
        let differs = |file: &&Rc<File>| earlier.files.get(&file.path).is_none_or(|old| old.text != file.text);
        self.files.edited.values().filter(differs).map(|file| file.path.as_path()).collect()
    }

    /// The folders of the modules that are not fetched, the root module among them.
    pub fn folders(&self) -> BTreeSet<&Path> {
        let modules = self.evaluation.modules.values().map(|instance| &instance.module);
        modules.filter(|module| !module.is_fetched).map(|module| module.folder.as_path()).collect()
    }

    /// The files that differ from those on disk.
    pub fn edited(&self) -> Vec<Edited> {
        let root = self.evaluation.modules.get(&Vec::new());
        let is_sensitive = |name: &str| {
            root.is_some_and(|root| {
                self.evaluation.named.get(&(root.calls.clone(), format!("var.{name}"))).is_some_and(Traced::is_secret)
            })
        };
        let gives_secret =
            |file: &File| file.body().is_ok_and(|body| body.attributes.iter().any(|given| is_sensitive(&given.name)));
        let edited = |file: &Rc<File>| {
            let (old, is_private) = (self.files.original(&file.path), self.is_private(file));
            let holds_secrets = is_private || old.iter().chain([file]).any(|file| gives_secret(file));
            let old = old.map(|old| old.text.clone());
            (old.as_ref() != Some(&file.text)).then(|| Edited {
                path: file.path.clone(),
                old,
                new: file.text.clone(),
                mark: file.mark,
                is_private,
                holds_secrets,
            })
        };
        self.files.edited.values().filter_map(edited).collect()
    }

    pub(crate) fn printer(&self) -> &Printer {
        &self.setup.printer
    }

    pub(crate) fn resource(&self, address: &Address) -> Option<&Resource> {
        self.evaluation.resources.get(&identity(address))
    }

    pub(crate) fn is_private(&self, file: &File) -> bool {
        file.name().starts_with("secrets.") && file.name().contains(".tfvars")
            || self.setup.private_files.contains(&file.path)
    }

    /// Whether a file can be changed at all.
    pub(crate) fn may_change(&self, scope: &Scope) -> bool {
        let Scope { instance, file, .. } = scope;
        !instance.module.is_fetched && !file.is_fixed && (file.is_new || !self.setup.keeps_old_files)
    }

    /// Whether all that an edit there affects can be seen from this root module.
    pub(crate) fn may_edit(&self, scope: &Scope) -> bool {
        let folder = unclick_disk::folder_of(&scope.file.path);
        let is_elsewhere =
            self.setup.shared_folders.contains(folder) || (scope.is_closed && !folder.starts_with(&self.setup.root));
        self.may_change(scope)
            && !is_elsewhere
            && !(scope.is_closed && self.setup.shared_folders.contains(&scope.instance.module.folder))
    }

    /// Whether a module's code serves more than this instance.
    pub(crate) fn is_shared(&self, instance: &ModuleInstance) -> bool {
        let folder = &instance.module.folder;
        self.setup.shared_folders.contains(folder)
            || !self.setup.other_runs.is_empty()
            || self.evaluation.modules.values().filter(|other| other.module.folder == *folder).nth(1).is_some()
    }

    /// Whether a value can be written somewhere else without losing a reference or spelling out a secret.
    pub(crate) fn can_respell(&self, value: &Traced) -> bool {
        let mut can = true;
        value.visit(&mut |part| {
            let is_linked = |text: String| self.identifiers.contains_key(&text) || self.secrets.contains_key(&text);
            let needs_link =
                part.scalar().is_some() && (part.is_secret() || matches!(*part.source, Source::Reference(..)));
            can &= is_invertible(part) && (!needs_link || part.text().is_some_and(is_linked));
        });
        can
    }

    /// The resources that one refers to.
    pub(crate) fn targets(&self, address: &Address) -> BTreeSet<Address> {
        let mut found = BTreeSet::new();
        if let Some(resource) = self.resource(address) {
            resource.config.visit(&mut |part| {
                found.extend(if let Source::Reference(target, ..) = &*part.source {
                    Some(identity(target))
                } else {
                    None
                })
            });
        }
        found
    }

    /// Whether a reference from `user` to `target` would close a cycle. Terraform orders whole blocks.
    pub(crate) fn leads_to(&self, target: &Address, user: &Address) -> bool {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![identity(target)]);
        while let Some(next) = pending.pop() {
            if next.block() == user.block() {
                return true;
            }
            if seen.insert(next.clone()) {
                pending.extend(self.targets(&next));
            }
        }
        false
    }
}
