//! The top-level blocks of a module.

use unclick_model::program::{DataBlock, Import, Program, ResourceBlock, Source, Variable};
use unclick_model::{Body, Reference};

use crate::printer::{Entry, Printer, block, indent, list, path, reference};
use crate::strings::{one_line, quote};

/// A resource's address, as `terraform plan` shows it.
pub fn address(to: &Reference) -> String {
    reference(to)
}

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
                format!("{margin}# {}\n{elements}", one_line(because))
            };
            vec![
                Entry::Gap,
                argument(name, format!("[\n{}{}]", groups.iter().map(group).collect::<String>(), indent(depth))),
            ]
        }
    }
}

impl Printer<'_> {
    pub fn resource(&self, resource: &ResourceBlock) -> String {
        let mut entries = self.body(&resource.body, &resource.first, 1);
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
        if !lifecycle.is_empty() {
            entries.extend([Entry::Gap, Entry::Code(block("lifecycle", &lifecycle, 1))]);
        }
        let remark =
            resource.unproven.as_ref().map(|reason| format!("# Unproven: {}\n", one_line(reason))).unwrap_or_default();
        remark + &block(&format!("resource {} {}", quote(&resource.ty), quote(&resource.label)), &entries, 0)
    }

    pub fn data(&self, data: &DataBlock) -> String {
        block(&format!("data {} {}", quote(&data.ty), quote(&data.label)), &self.body(&data.body, &[], 1), 0)
    }

    pub fn locals(&self, locals: &Body) -> String {
        block("locals", &self.body(locals, &[], 1), 0)
    }

    pub fn variable(&self, variable: &Variable) -> String {
        let mut entries = vec![argument("description", quote(&variable.description)), argument("type", &variable.ty)];
        if let Source::Optional(default) = &variable.source {
            entries.push(argument("default", self.expr(default, 1)));
        }
        entries.extend(variable.sensitive.then(|| argument("sensitive", "true")));
        block(&format!("variable {}", quote(&variable.name)), &entries, 0)
    }

    /// The `terraform` block, which asks for the provider that proved the code, and the provider's own block.
    pub fn settings(&self, program: &Program) -> [String; 2] {
        let provider = &program.provider;
        let requirement = [
            argument("source", quote(&format!("{}/{}", provider.namespace, provider.name))),
            argument("version", quote(&provider.version)),
        ];
        let required = [Entry::Code(block(&format!("{} =", provider.name), &requirement, 2))];
        // Import blocks came with 1.5.
        let entries = [
            argument("required_version", quote(">= 1.5")),
            Entry::Gap,
            Entry::Code(block("required_providers", &required, 1)),
        ];
        [
            block("terraform", &entries, 0),
            block(&format!("provider {}", quote(&provider.name)), &self.body(&program.provider_arguments, &[], 1), 0),
        ]
    }
}

pub(crate) fn import(import: &Import) -> String {
    block("import", &[argument("to", reference(&import.to)), argument("id", quote(&import.id))], 0)
}
