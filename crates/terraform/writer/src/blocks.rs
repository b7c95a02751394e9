//! The top-level blocks of a module.

use std::borrow::Cow;

use unclick_model::program::{
    Call, DataBlock, Guard, Import, Output, PROVIDER, Program, ResourceBlock, Source, Validation, Variable,
};
use unclick_model::{Address, Backend, Body, Expr, Step};

use crate::builder::{Builder, key};
use crate::strings::{one_line, quote};
use crate::tree::{Code, Entry, argument, block, comment};

/// The oldest that the tests pass on. With 1.7, a first plan shows changes that no note explains.
const OLDEST_TERRAFORM: &str = "1.8.5";
const OLDEST_TO_IMPORT_BY_IDENTITY: &str = "1.12.0";

fn flag(name: &str, is_on: bool) -> Entry {
    argument(name, Code::Literal(is_on.to_string()))
}

fn constant(name: &str, text: &str) -> Entry {
    argument(name, Code::text(text).constant())
}

fn address(name: &str, address: &Address) -> Entry {
    argument(name, Code::Bare(address.to_string()))
}

/// A list argument whose elements come in groups, each with its reason.
fn explained_list(name: &str, mut groups: Vec<(&String, Vec<Code>)>) -> Vec<Entry> {
    match groups.as_mut_slice() {
        [] => Vec::new(),
        [(because, items)] => explained(because, argument(name, Code::List(std::mem::take(items)))),
        _ => {
            let group = |(why, items): (&String, _)| comment(why).into_iter().map(Code::Comment).chain(items);
            vec![Entry::Gap, argument(name, Code::List(groups.into_iter().flat_map(group).collect()))]
        }
    }
}

fn explained(because: &str, entry: Entry) -> Vec<Entry> {
    [Entry::Gap].into_iter().chain(comment(because).into_iter().map(Entry::Comment)).chain([entry]).collect()
}

/// A path within a resource.
fn relative(steps: &[Step]) -> Code {
    let step = |step: &Step| match step {
        Step::Attribute(name) => format!(".{name}"),
        Step::Key(key) => format!("[{}]", quote(key)),
        Step::Index(index) => format!("[{index}]"),
    };
    Code::Bare(steps.iter().map(step).collect::<String>().trim_start_matches('.').to_owned())
}

impl Builder<'_> {
    /// A `resource` block, below the reason if it is unproven.
    pub fn resource(&self, resource: &ResourceBlock) -> Vec<Entry> {
        let bare = |expr: &Expr| Code::Bare(self.spelt(expr));
        let mut body = Cow::Borrowed(&resource.body);
        let provider = body.contains_key(PROVIDER).then(|| body.to_mut().remove(PROVIDER)).flatten();
        let mut entries: Vec<_> =
            resource.for_each.iter().map(|each| argument("for_each", self.instances(each))).collect();
        entries.extend(resource.count.iter().map(|count| argument("count", self.value(count))));
        entries.extend(provider.map(|provider| argument(PROVIDER, bare(&provider))));
        entries.push(Entry::Gap);
        entries.extend(self.commented_body(&body, &resource.comments, &resource.first));
        let waits = resource.depends_on.iter().map(|wait| (&wait.because, wait.on.iter().map(bare).collect()));
        entries.extend(explained_list("depends_on", waits.collect()));

        let ignored = (resource.ignored.iter())
            .map(|group| (&group.because, group.paths.iter().map(|path| relative(path)).collect()));
        let mut lifecycle = Vec::from_iter(resource.prevent_destroy.then(|| flag("prevent_destroy", true)));
        lifecycle.extend(explained_list("ignore_changes", ignored.collect()));
        lifecycle.extend(resource.guard.iter().flat_map(|guard| self.guard(guard)));
        if !lifecycle.is_empty() {
            entries.extend([Entry::Gap, block("lifecycle", &[], lifecycle)]);
        }
        let remark = resource.unproven.iter().map(|reason| Entry::Comment(format!("Unproven: {}", one_line(reason))));
        remark.chain([block("resource", &[&resource.ty, &resource.label], entries)]).collect()
    }

    fn guard(&self, Guard { variables, ignored, arguments, checksum }: &Guard) -> Vec<Entry> {
        let is_set = |(variable, unset): &(Expr, Expr)| match unset {
            Expr::List(_) => format!("length({}) > 0", self.spelt(variable)),
            _ => format!("{} != {}", self.spelt(variable), self.spelt(unset)),
        };
        let are_sent = ignored.iter().map(|name| format!("try(length(self.{name}), 0) > 0"));
        let are_set = variables.iter().map(is_set).chain(are_sent).collect::<Vec<_>>().join(" && ");
        let values = arguments.iter().map(|name| format!("self.{name}")).collect::<Vec<_>>().join(", ");
        let is_unedited = format!("startswith(sha256(jsonencode([{values}])), {})", self.spelt(checksum));
        let names = variables.iter().map(|(variable, _)| self.spelt(variable)).collect::<Vec<_>>().join(" and ");
        let unignore: String = ignored.iter().flat_map(|name| [" and remove ", name, " from ignore_changes"]).collect();
        let message =
            format!("Set {names}{unignore} first. Otherwise this apply would send a blank in place of a secret.");
        let entries = [
            argument("condition", Code::Expression(format!("{are_set} || {is_unedited}"))),
            argument("error_message", Code::text(&message)),
        ];
        let why =
            "An edit of these would send a secret that cannot be read back. The checksum is of their imported values.";
        explained(why, block("postcondition", &[], entries))
    }

    /// A `module` block. Its arguments are in the order in which the module declares them.
    pub fn call_block(&self, call: &Call, source: &str) -> Entry {
        let variables = self.program.modules.get(&call.module).into_iter().flat_map(|called| &called.variables);
        let order: Vec<String> = variables.map(|variable| variable.name.clone()).collect();
        let mut entries = vec![constant("source", source), Entry::Gap];
        entries.extend(self.arguments(&call.arguments, &order));
        block("module", &[&call.name], entries)
    }

    /// An `output` block.
    pub fn output(&self, output: &Output) -> Entry {
        let entries = [constant("description", &output.description), argument("value", self.value(&output.value))];
        block("output", &[&output.name], entries)
    }

    /// A `data` block.
    pub fn data(&self, data: &DataBlock) -> Entry {
        let entries = self.body(&data.body, &[]).into_iter().map(|entry| match entry {
            Entry::Argument(name, Code::Expression(alias)) if name == PROVIDER => argument(PROVIDER, Code::Bare(alias)),
            other => other,
        });
        block("data", &[&data.ty, &data.label], entries)
    }

    /// The data source that stops a plan with another account's credentials, if the provider cannot.
    pub fn account_check(&self) -> Option<Vec<Entry>> {
        let (check, variable) = self.program.account_check.as_ref()?;
        let (place, attribute) = (&self.program.dialect.wording.place, &check.attribute);
        let condition = [
            argument("condition", Code::Expression(format!("self.{attribute} == var.{variable}"))),
            argument(
                "error_message",
                Code::text(&format!("The credentials are not for the {place} in var.{variable}.")),
            ),
        ];
        let arguments = check.with.iter().map(|(name, text)| argument(name, Code::text(text)));
        let lifecycle = [Entry::Gap, block("lifecycle", &[], [block("postcondition", &[], condition)])];
        let why = format!("This stops a plan that is made with the credentials of another {place}.");
        let lint = Entry::Comment("tflint-ignore: terraform_unused_declarations".into());
        Some(vec![Entry::Comment(why), lint, block("data", &[&check.data, "login"], arguments.chain(lifecycle))])
    }

    /// A `variable` block.
    pub fn variable(&self, variable: &Variable) -> Entry {
        let mut entries =
            vec![constant("description", &variable.description), argument("type", Code::Type(variable.ty.clone()))];
        if let Source::Optional(default) = &variable.source {
            entries.push(argument("default", self.value(default).constant()));
        }
        entries.extend(variable.sensitive.then(|| flag("sensitive", true)));
        if let Some(Validation::CidrBlock) = variable.validation {
            let name = &variable.name;
            let check = [
                argument("condition", Code::Expression(format!("can(cidrhost(var.{name}, 0))"))),
                argument("error_message", Code::text(&format!("{name} must be a CIDR block, such as 10.0.0.0/16."))),
            ];
            entries.extend([Entry::Gap, block("validation", &[], check)]);
        }
        block("variable", &[&variable.name], entries)
    }

    /// A `terraform` block with a backend. It asks for the version that it needs, so that both can be edited together.
    pub fn backend(&self, backend: &Backend) -> Entry {
        let required =
            |(version, why): (&str, &str)| explained(why, constant("required_version", &format!(">= {version}")));
        let mut entries = backend.oldest.map(required).unwrap_or_default();
        let arguments = backend.arguments.iter().map(|(name, value)| argument(name, self.value(value).constant()));
        entries.extend([Entry::Gap, block("backend", &[backend.ty], arguments)]);
        block("terraform", &[], entries)
    }

    /// A `provider` block for each alias. `usual` has the arguments of the default configuration.
    pub fn aliased_providers(&self, usual: &Body) -> impl Iterator<Item = Entry> {
        let program = self.program;
        program.aliases.iter().map(|(name, alias)| {
            let mut arguments = usual.clone();
            arguments.extend(alias.region.iter().map(|region| (program.region_argument.clone(), Expr::text(region))));
            self.provider(Some(name), &arguments)
        })
    }

    /// A `provider` block.
    pub fn provider(&self, alias: Option<&str>, arguments: &Body) -> Entry {
        let entries = alias.map(|name| constant("alias", name)).into_iter().chain(self.body(arguments, &[]));
        block("provider", &[&self.program.provider.name], entries)
    }
}

/// The `terraform` block. A root module asks for the very provider that proved the code; others allow later ones.
pub(crate) fn requirements(program: &Program, is_root: bool) -> Entry {
    let provider = &program.provider;
    let version = if is_root { provider.version.clone() } else { format!(">= {}", provider.version) };
    let members = [("source", format!("{}/{}", provider.namespace, provider.name)), ("version", version)];
    let requirement = Code::Object(members.map(|(name, text)| (key(name), Code::text(&text))).into()).constant();
    let required = block("required_providers", &[], [argument(&provider.name, requirement)]);
    let uses_identity = is_root && program.imports().any(|(_, import)| !import.identity.is_empty());
    let oldest = if uses_identity { OLDEST_TO_IMPORT_BY_IDENTITY } else { OLDEST_TERRAFORM };
    block("terraform", &[], [constant("required_version", &format!(">= {oldest}")), Entry::Gap, required])
}

pub(crate) fn import(import: &Import) -> Entry {
    let parts: Vec<_> = import.identity.iter().map(|(name, part)| (key(name), Code::text(part))).collect();
    let source = if parts.is_empty() {
        argument("id", Code::text(&import.id))
    } else {
        argument("identity", Code::Object(parts))
    };
    block("import", &[], [address("to", &import.to), source])
}

/// A chain from its oldest address to its present one.
pub(crate) fn moves(import: &Import) -> impl Iterator<Item = Entry> {
    let next = import.earlier.iter().skip(1).chain([&import.to]);
    import.earlier.iter().zip(next).map(|(from, to)| block("moved", &[], [address("from", from), address("to", to)]))
}

pub(crate) fn removed(block_address: &Address) -> [Entry; 2] {
    let keep = block("lifecycle", &[], [flag("destroy", false)]);
    let why = Entry::Comment("This is now imported as another type, so the state only forgets it.".into());
    [why, block("removed", &[], [address("from", block_address), Entry::Gap, keep])]
}
