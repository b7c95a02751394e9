//! The top-level blocks of a module.

use std::borrow::Cow;

use unclick_model::program::{
    Call, DataBlock, Guard, Import, Output, PROVIDER, Program, ResourceBlock, Source, Variable,
};
use unclick_model::{Address, Body, Expr};

use crate::printer::{Entry, Printer, block, comment, indent, list, path};
use crate::strings::{one_line, quote};

/// The oldest that the tests pass on. With 1.7, a first plan shows changes that no note explains.
const OLDEST_TERRAFORM: &str = "1.8.5";
const OLDEST_TO_IMPORT_BY_IDENTITY: &str = "1.12.0";

fn argument(name: &str, code: impl Into<String>) -> Entry {
    Entry::Argument(name.to_owned(), code.into())
}

/// A list argument whose elements come in groups, each with its reason.
fn explained_list(name: &str, groups: &[(&str, Vec<String>)], depth: usize) -> Vec<Entry> {
    match groups {
        [] => Vec::new(),
        [(because, codes)] => {
            vec![Entry::Gap, Entry::Comment((*because).to_owned()), argument(name, list(codes, depth))]
        }
        _ => {
            let margin = indent(depth + 1);
            let group = |(because, codes): &(&str, Vec<String>)| {
                let elements: String = codes.iter().map(|code| [&margin, code, ",\n"].concat()).collect();
                comment(because, depth + 1) + &elements
            };
            vec![
                Entry::Gap,
                argument(name, format!("[\n{}{}]", groups.iter().map(group).collect::<String>(), indent(depth))),
            ]
        }
    }
}

impl Printer<'_> {
    /// Formats a `resource` block.
    pub fn resource(&self, resource: &ResourceBlock) -> String {
        let mut body = Cow::Borrowed(&resource.body);
        let provider = body.contains_key(PROVIDER).then(|| body.to_mut().remove(PROVIDER)).flatten();
        let mut entries: Vec<_> =
            resource.for_each.iter().map(|each| argument("for_each", self.instances(each, 1))).collect();
        entries.extend(provider.map(|provider| argument(PROVIDER, self.expr(&provider, 1))));
        entries.push(Entry::Gap);
        entries.extend(self.commented_body(&body, &resource.comments, &resource.first, 1));
        let waits: Vec<_> = resource
            .depends_on
            .iter()
            .map(|wait| (wait.because.as_str(), wait.on.iter().map(|on| self.expr(on, 2)).collect()))
            .collect();
        entries.extend(explained_list("depends_on", &waits, 1));

        let relative = |steps: &Vec<_>| path(steps).trim_start_matches('.').to_owned();
        let ignored: Vec<_> = resource
            .ignored
            .iter()
            .map(|group| (group.because.as_str(), group.paths.iter().map(relative).collect()))
            .collect();
        let mut lifecycle: Vec<Entry> =
            resource.prevent_destroy.then(|| argument("prevent_destroy", "true")).into_iter().collect();
        lifecycle.extend(explained_list("ignore_changes", &ignored, 2));
        lifecycle.extend(resource.guard.iter().flat_map(|guard| self.guard(guard)));
        if !lifecycle.is_empty() {
            entries.extend([Entry::Gap, Entry::Code(block("lifecycle", &lifecycle, 1))]);
        }
        let remark =
            resource.unproven.as_ref().map(|reason| format!("# Unproven: {}\n", one_line(reason))).unwrap_or_default();
        remark + &block(&format!("resource {} {}", quote(&resource.ty), quote(&resource.label)), &entries, 0)
    }

    fn guard(&self, Guard { variables, ignored, arguments, checksum }: &Guard) -> [Entry; 3] {
        let is_set = |(variable, unset): &(Expr, Expr)| match unset {
            Expr::List(_) => format!("length({}) > 0", self.expr(variable, 0)),
            _ => format!("{} != {}", self.expr(variable, 0), self.expr(unset, 0)),
        };
        let are_sent = ignored.iter().map(|name| format!("try(length(self.{name}), 0) > 0"));
        let are_set = variables.iter().map(is_set).chain(are_sent).collect::<Vec<_>>().join(" && ");
        let values = arguments.iter().map(|name| format!("self.{name}")).collect::<Vec<_>>().join(", ");
        let is_unedited = format!("startswith(sha256(jsonencode([{values}])), {})", self.expr(checksum, 0));
        let names = variables.iter().map(|(variable, _)| self.expr(variable, 0)).collect::<Vec<_>>().join(" and ");
        let unignore: String = ignored.iter().flat_map(|name| [" and remove ", name, " from ignore_changes"]).collect();
        let message =
            format!("Set {names}{unignore} first. Otherwise this apply would send a blank in place of a secret.");
        let entries =
            [argument("condition", format!("{are_set} || {is_unedited}")), argument("error_message", quote(&message))];
        let why =
            "An edit of these would send a secret that cannot be read back. The checksum is of their imported values.";
        [Entry::Gap, Entry::Comment(why.into()), Entry::Code(block("postcondition", &entries, 2))]
    }

    /// Formats a `module` block. `first` has the called module's variables, in the order of their declaration.
    pub fn call_block(&self, call: &Call, source: &str, first: &[String]) -> String {
        let mut entries = vec![argument("source", quote(source)), Entry::Gap];
        entries.extend(self.body(&call.arguments, first, 1));
        block(&format!("module {}", quote(&call.name)), &entries, 0)
    }

    /// Formats an `output` block.
    pub fn output(&self, output: &Output) -> String {
        let entries =
            [argument("description", quote(&output.description)), argument("value", self.expr(&output.value, 1))];
        block(&format!("output {}", quote(&output.name)), &entries, 0)
    }

    /// Formats a `data` block.
    pub fn data(&self, data: &DataBlock) -> String {
        block(&format!("data {} {}", quote(&data.ty), quote(&data.label)), &self.body(&data.body, &[], 1), 0)
    }

    /// Formats a `locals` block.
    pub fn locals(&self, locals: &Body) -> String {
        block("locals", &self.body(locals, &[], 1), 0)
    }

    /// Formats a `variable` block.
    pub fn variable(&self, variable: &Variable) -> String {
        let mut entries = vec![argument("description", quote(&variable.description)), argument("type", &variable.ty)];
        if let Source::Optional(default) = &variable.source {
            entries.push(argument("default", self.expr(default, 1)));
        }
        entries.extend(variable.sensitive.then(|| argument("sensitive", "true")));
        block(&format!("variable {}", quote(&variable.name)), &entries, 0)
    }

    /// Formats the `provider` blocks: the default configuration, then the others.
    pub fn providers(&self, program: &Program) -> String {
        let default = self.provider(program, Vec::new(), &program.provider_arguments);
        [default].into_iter().chain(self.aliased_providers(program)).collect::<Vec<_>>().join("\n")
    }

    /// Formats a `provider` block for each alias.
    pub fn aliased_providers(&self, program: &Program) -> impl Iterator<Item = String> {
        program.aliases.iter().map(|(name, alias)| {
            let mut arguments = program.provider_arguments.clone();
            arguments.extend(alias.region.iter().map(|region| (program.region_argument.clone(), Expr::text(region))));
            self.provider(program, vec![argument("alias", quote(name))], &arguments)
        })
    }

    fn provider(&self, program: &Program, mut entries: Vec<Entry>, arguments: &Body) -> String {
        entries.extend(self.body(arguments, &[], 1));
        block(&format!("provider {}", quote(&program.provider.name)), &entries, 0)
    }
}

/// The `terraform` block. A root module asks for the very provider that proved the code; others allow later ones.
pub(crate) fn requirements(program: &Program, is_root: bool) -> String {
    let provider = &program.provider;
    let version = if is_root { provider.version.clone() } else { format!(">= {}", provider.version) };
    let requirement = [
        argument("source", quote(&format!("{}/{}", provider.namespace, provider.name))),
        argument("version", quote(&version)),
    ];
    let required = [Entry::Code(block(&format!("{} =", provider.name), &requirement, 2))];
    let uses_identity = is_root && program.imports().any(|(_, import)| !import.identity.is_empty());
    let oldest = if uses_identity { OLDEST_TO_IMPORT_BY_IDENTITY } else { OLDEST_TERRAFORM };
    let entries = [
        argument("required_version", quote(&format!(">= {oldest}"))),
        Entry::Gap,
        Entry::Code(block("required_providers", &required, 1)),
    ];
    block("terraform", &entries, 0)
}

pub(crate) fn import(import: &Import) -> String {
    let parts: Vec<_> = import.identity.iter().map(|(name, part)| argument(name, quote(part))).collect();
    let source =
        if parts.is_empty() { argument("id", quote(&import.id)) } else { Entry::Code(block("identity =", &parts, 1)) };
    block("import", &[argument("to", import.to.to_string()), source], 0)
}

/// A chain from its oldest address to its present one.
pub(crate) fn moves(import: &Import) -> impl Iterator<Item = String> {
    let next = import.earlier.iter().skip(1).chain([&import.to]);
    let steps = import.earlier.iter().zip(next);
    steps.map(|(from, to)| block("moved", &[argument("from", from.to_string()), argument("to", to.to_string())], 0))
}

pub(crate) fn removed(block_address: &Address) -> String {
    let keep = Entry::Code(block("lifecycle", &[argument("destroy", "false")], 1));
    let entries = [argument("from", block_address.to_string()), Entry::Gap, keep];
    comment("This is now imported as another type, so the state only forgets it.", 0) + &block("removed", &entries, 0)
}
