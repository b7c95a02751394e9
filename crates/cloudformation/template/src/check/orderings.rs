//! Finds the resources that do not wait for what they need, under some values of the parameters.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use unclick_model::glob_matches;

use super::rules::{RULES, ResourcePattern, Rule, Tests, Wait};
use super::{Finding, Severity, macros};
use crate::conditions::{Scenario, Unassigned, Undecided, any};
use crate::values::{Guard, Leaf, canonical_text, visit_mentions};
use crate::{Edit, Item, Template};

pub(super) fn check(template: &Template) -> Vec<Finding> {
    let mut checker = Checker { template, named: names(template), planned: vec![Vec::new(); template.resources.len()] };
    let offers: Vec<Candidates> = RULES.iter().map(|rule| checker.offers(rule)).collect();
    let mut findings = Vec::new();
    // What a resource needs is mended first, and that may mend it too.
    for at in template.order() {
        for (rule, offers) in RULES.iter().zip(&offers).filter(|(_, offers)| !offers.is_empty()) {
            findings.extend(checker.check_rule(at, rule, offers));
        }
    }
    findings
}

fn is_unconditional(guard: &[(&str, bool)]) -> bool {
    guard.is_empty()
}

/// By the name that a template gives them, the resources.
fn names(template: &Template) -> HashMap<String, Vec<usize>> {
    let mut names: HashMap<String, Vec<usize>> = HashMap::new();
    for (at, resource) in template.resources.iter().enumerate() {
        let name_property = format!("{}Name", resource.ty.rsplit("::").next().unwrap_or_default());
        for leaf in [name_property.as_str(), "Name"].into_iter().flat_map(|property| template.follow(at, property)) {
            names.entry(canonical_text(leaf.item)).or_default().push(at);
        }
    }
    names
}

/// A resource that takes part in a rule, and when.
#[derive(Clone)]
struct Role<'t> {
    at: usize,
    resource_pattern: &'static ResourcePattern,
    guard: Guard<'t>,
}

/// By what they have in common with a subject, the resources that it may need.
type Candidates<'t> = BTreeMap<String, Vec<Role<'t>>>;

/// A wait that is missing.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Gap {
    /// The resources of which one would do, under some conditions.
    options: BTreeSet<usize>,
    /// Those of which one would do under all.
    enough: BTreeSet<usize>,
}

struct Checker<'t> {
    template: &'t Template<'t>,
    named: HashMap<String, Vec<usize>>,
    /// For each resource, what the fixes so far make it wait for.
    planned: Vec<Vec<usize>>,
}

impl<'t> Checker<'t> {
    fn roles(&self, at: usize, patterns: &'static [ResourcePattern]) -> Vec<(String, Role<'t>)> {
        let (template, mut roles) = (self.template, Vec::new());
        let resource = &template.resources[at];
        for resource_pattern in
            patterns.iter().filter(|resource_pattern| resource.ty.strip_prefix("AWS::") == Some(&resource_pattern.ty))
        {
            let mut add = |key: String, guard: &Guard<'t>| {
                roles.push((key, Role { at, resource_pattern, guard: [&resource.exists[..], guard].concat() }));
            };
            if resource_pattern.by.is_empty() {
                add(String::new(), &Guard::new());
            }
            for leaf in resource_pattern.by.iter().flat_map(|route| template.follow(at, route)) {
                if resource_pattern.mentions {
                    visit_mentions(&leaf, &mut |name, guard| add(format!("${{{name}}}"), guard));
                    continue;
                }
                let text = canonical_text(leaf.item);
                let namesakes =
                    self.named.get(&text).into_iter().flatten().filter(|_| resource_pattern.within.is_empty());
                namesakes.for_each(|other| add(format!("${{{}}}", template.resources[*other].name), &leaf.guard));
                resource_pattern.within.iter().for_each(|pattern| add(pattern.replace("{}", &text), &leaf.guard));
                resource_pattern.within.is_empty().then(|| add(text, &leaf.guard));
            }
        }
        roles
    }

    fn offers(&self, rule: &'static Rule) -> Candidates<'t> {
        let mut offers = Candidates::new();
        for (key, role) in (0..self.template.resources.len()).flat_map(|at| self.roles(at, &rule.needs)) {
            offers.entry(key).or_default().push(role);
        }
        offers
    }

    fn applies(&self, role: &Role, scenario: &Scenario) -> Result<bool, Unassigned> {
        let ResourcePattern { when, unless, .. } = role.resource_pattern;
        Ok(scenario.meets(&role.guard)?
            && (when.is_empty() || self.passes(role.at, when, false, scenario)?)
            && !self.passes(role.at, unless, true, scenario)?)
    }

    /// A parameter counts as its default. What cannot be known gives `if_unknown`.
    fn passes(&self, at: usize, tests: &Tests, if_unknown: bool, scenario: &Scenario) -> Result<bool, Unassigned> {
        let default = |item: &Item| self.template.default_of(item.get("Ref")?.text()?);
        let fits = |leaf: &Leaf, globs: &[String]| {
            let value = leaf.item.scalar().or_else(|| default(leaf.item));
            let text = value.clone().unwrap_or_else(|| canonical_text(leaf.item));
            globs.iter().any(|glob| glob.eq_ignore_ascii_case(&text) || glob_matches(glob, &text))
                || value.is_none() && if_unknown
        };
        let leaves = tests
            .iter()
            .flat_map(|(route, globs)| self.template.follow(at, route).into_iter().filter(|leaf| fits(leaf, globs)));
        any(leaves.map(|leaf| scenario.meets(&leaf.guard)))
    }

    fn check_rule(&mut self, at: usize, rule: &'static Rule, offers: &Candidates<'t>) -> Option<Finding> {
        let resource = &self.template.resources[at];
        let roles = self.roles(at, &rule.subjects);
        if roles.is_empty() || !macros(&resource.entry.value).is_empty() {
            return None;
        }
        let Ok(gaps) = self.gaps(at, &roles, rule, offers) else {
            let message = format!("too many conditions bear on {} to check it for {}", resource.name, rule.id);
            return Some(Finding::about(resource, "conditions", Severity::Note, message));
        };
        self.report(at, rule, gaps)
    }

    fn gaps(
        &self,
        at: usize,
        roles: &[(String, Role)],
        rule: &Rule,
        offers: &Candidates,
    ) -> Result<BTreeSet<Gap>, Undecided> {
        let (always, mut gaps) = (self.template.reached(at, &[], is_unconditional), BTreeSet::new());
        let has_globs = rule.needs.iter().any(|resource_pattern| !resource_pattern.within.is_empty());
        for (key, role) in roles {
            let by_glob = offers
                .iter()
                .take_while(|_| has_globs)
                .filter(|(glob, _)| glob.contains('*') && glob_matches(glob, key));
            let others = offers.get(key).into_iter().chain(by_glob.map(|(_, roles)| roles)).flatten();
            let others: Vec<&Role> = others.filter(|other| other.at != at).collect();
            for group in others.chunks(if rule.wait == Wait::Any { others.len().max(1) } else { 1 }) {
                let open: Vec<&Role> =
                    group.iter().copied().filter(|other| rule.wait == Wait::Never || !always[other.at]).collect();
                if open.is_empty() || !self.is_broken(role, group, rule.wait, None)? {
                    continue;
                }
                let is_enough = |other: &&&Role| !self.is_broken(role, group, rule.wait, Some(other)).unwrap_or(true);
                gaps.insert(Gap {
                    options: open.iter().map(|other| other.at).collect(),
                    enough: open.iter().filter(is_enough).map(|other| other.at).collect(),
                });
            }
        }
        Ok(gaps)
    }

    /// With `awaited`, whether it still would be if it waited for that one.
    fn is_broken(&self, role: &Role, group: &[&Role], wait: Wait, awaited: Option<&Role>) -> Result<bool, Undecided> {
        self.template.conditions.allow(|scenario| {
            if !self.applies(role, scenario)? || awaited.map_or(Ok(false), |other| self.applies(other, scenario))? {
                return Ok(false);
            }
            let mut present = Vec::new();
            for other in group {
                present.extend(self.applies(other, scenario)?.then_some(other.at));
            }
            Ok(!present.is_empty()
                && self.template.waits_for_any(role.at, &present, scenario)? == (wait == Wait::Never))
        })
    }

    fn report(&mut self, at: usize, rule: &'static Rule, mut gaps: BTreeSet<Gap>) -> Option<Finding> {
        let template = self.template;
        let (resource, name) = (&template.resources[at], |other: &usize| template.resources[*other].name);
        let closes_cycle = |other: &usize| template.reached(*other, &self.planned, |_| true)[at];
        gaps.retain(|gap| rule.cycle.is_some() || !gap.options.iter().all(closes_cycle));
        let either = |gap: &Gap| gap.options.iter().map(name).collect::<Vec<_>>().join(" or ");
        let listed = gaps.iter().map(either).reduce(|all, one| format!("{all}, {one}"))?;
        let verb = if rule.wait == Wait::Never { "waits" } else { "does not wait" };
        let message = format!("{} {verb} for {listed}. {}", resource.name, rule.because);
        let finding =
            Finding { aws_error: rule.error.as_deref(), ..Finding::about(resource, &rule.id, rule.severity, message) };
        if rule.wait == Wait::Never {
            return Some(finding.fixed_by(format!("remove its dependency on {listed}"), None));
        }
        let may_be_absent = |other: &usize| {
            let exists = &template.resources[*other].exists;
            template
                .conditions
                .allow(|scenario| Ok(scenario.meets(&resource.exists)? && !scenario.meets(exists)?))
                .unwrap_or(true)
        };
        let mut chosen = BTreeSet::new();
        for gap in &gaps {
            match (gap.enough.iter().find(|other| !closes_cycle(other) && !may_be_absent(other)), &rule.cycle) {
                (Some(other), _) => drop(chosen.insert(*other)),
                (None, Some(advice)) if gap.options.iter().all(closes_cycle) => {
                    return Some(
                        finding.fixed_by(format!("{} refers back to it, so first {advice}", either(gap)), None),
                    );
                }
                (None, _) => {
                    let fix = format!(
                        "DependsOn takes no condition, so refer to {} within an Fn::If in its Metadata",
                        either(gap)
                    );
                    return Some(finding.fixed_by(fix, None));
                }
            }
        }
        let fix = format!("add {} to its DependsOn", chosen.iter().map(name).collect::<Vec<_>>().join(", "));
        let mended = template.reached(at, &self.planned, is_unconditional);
        chosen.retain(|other| !mended[*other]);
        self.planned[at].extend(&chosen);
        let path = ["Resources", resource.name, "DependsOn"].map(str::to_owned).to_vec();
        let edit = (!chosen.is_empty())
            .then(|| Edit::Append(path, chosen.iter().map(|other| name(other).to_owned()).collect()));
        Some(Finding { fix: Some(fix), edits: Some(edit.into_iter().collect()), ..finding })
    }
}
