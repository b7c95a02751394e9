//! What CodeDeploy demands of a deployment group for ECS, and the schema does not.

use unclick_cloudformation::Node;

use super::{Finding, Severity, macros};
use crate::values::named;
use crate::{Edit, Item, Resource, Template};

const PAIRS: &str = "LoadBalancerInfo.TargetGroupPairInfoList";
const CONFIGURATION: &str = "BlueGreenDeploymentConfiguration";
const PAIR_ADVICE: &str =
    "give LoadBalancerInfo a TargetGroupPairInfoList with both target groups and a ProdTrafficRoute";
/// How long the old tasks stay for a rollback, as the console proposes.
const TERMINATION_MINUTES: i64 = 60;

pub(super) fn check(template: &Template) -> Vec<Finding> {
    let groups = template.resources.iter().enumerate().filter(|(_, resource)| {
        resource.ty == "AWS::CodeDeploy::DeploymentGroup" && macros(&resource.entry.value).is_empty()
    });
    groups.flat_map(|(at, resource)| Group { template, at, resource }.findings()).collect()
}

struct Group<'t> {
    template: &'t Template<'t>,
    at: usize,
    resource: &'t Resource<'t>,
}

impl<'t> Group<'t> {
    fn values(&self, route: &str) -> Vec<&'t Item> {
        self.template.follow(self.at, route).into_iter().map(|leaf| leaf.item).collect()
    }

    fn has(&self, route: &str) -> bool {
        !self.values(route).is_empty()
    }

    /// Whether it is absent, or a literal other than `wanted`.
    fn is_not(&self, route: &str, wanted: &str) -> bool {
        self.values(route).iter().all(|value| value.text().is_some_and(|text| text != wanted))
    }

    fn error(&self, rule: &'static str, property: &str, fault: &str) -> Finding {
        let message = format!("{} deploys to ECS, and {fault}", self.resource.name);
        let finding = Finding::about(self.resource, rule, Severity::Error, message);
        let entry = self.resource.attribute("Properties").and_then(|properties| properties.entry(property));
        Finding { span: entry.map_or(finding.span.clone(), |entry| entry.key_span.clone()), ..finding }
    }

    /// None where a function stands on the way.
    fn set(&self, path: &[&str], value: Node) -> Option<Edit> {
        let path = [&["Resources", self.resource.name, "Properties"], path].concat();
        let mut item = Some(&self.resource.entry.value);
        for step in &path[2..] {
            if item.is_some_and(|item| item.call().is_some()) {
                return None;
            }
            item =
                item.and_then(|item| step.parse().map_or_else(|_| item.get(step), |at: usize| item.as_list().get(at)));
        }
        Some(Edit::set(&path, value))
    }

    fn findings(&self) -> Vec<Finding> {
        let is_ecs =
            self.values("ApplicationName > ComputePlatform").iter().any(|platform| platform.text() == Some("ECS"));
        if !is_ecs && !self.has("ECSServices") {
            return Vec::new();
        }
        let parts = [self.service(), self.load_balancer(), self.style()].into_iter().flatten();
        parts.chain(self.configuration()).chain(self.target_group_names()).collect()
    }

    fn service(&self) -> Option<Finding> {
        let (property, fault, fix) = if !self.has("ECSServices") {
            ("ECSServices", "names no service", "add ECSServices with the service's ClusterName and ServiceName")
        } else if self.refers_to("ApplicationName") && self.is_not("ApplicationName > ComputePlatform", "ECS") {
            (
                "ApplicationName",
                "its application is for another platform",
                "set the application's ComputePlatform to ECS",
            )
        } else if self.refers_to("ECSServices.ServiceName")
            && self.is_not("ECSServices.ServiceName > DeploymentController.Type", "CODE_DEPLOY")
        {
            (
                "ECSServices",
                "its service is not deployed by CodeDeploy",
                "set the service's DeploymentController to Type: CODE_DEPLOY",
            )
        } else {
            return None;
        };
        Some(self.error("blue-green-service", property, fault).fixed_by(fix, None))
    }

    /// Whether it names a resource whose properties can be seen.
    fn refers_to(&self, route: &str) -> bool {
        let target = |item: &&Item| self.template.resource(named(item)?);
        self.values(route)
            .iter()
            .filter_map(target)
            .any(|other| other.ty.starts_with("AWS::ECS::") || other.ty.starts_with("AWS::CodeDeploy::"))
    }

    fn load_balancer(&self) -> Option<Finding> {
        let has_two_groups = |pair: &&Item| {
            pair.get("TargetGroups").is_some_and(|groups| groups.call().is_some() || groups.as_list().len() == 2)
        };
        let (fault, aws_error) = if !self.has("LoadBalancerInfo") {
            ("has no LoadBalancerInfo", Some("For ECS deployment group, loadBalancerInfo must be specified"))
        } else if !self.has(PAIRS)
            || self.has("LoadBalancerInfo.TargetGroupInfoList")
            || self.has("LoadBalancerInfo.ElbInfoList")
        {
            ("its LoadBalancerInfo has the form for instances", Some("Property LoadBalancerInfo cannot be specified."))
        } else if !self.values(PAIRS).iter().all(has_two_groups) {
            ("needs exactly two target groups", None)
        } else if !self.has(&format!("{PAIRS}.ProdTrafficRoute.ListenerArns")) {
            ("names no production listener", None)
        } else {
            return None;
        };
        Some(Finding {
            aws_error,
            ..self.error("blue-green-load-balancer", "LoadBalancerInfo", fault).fixed_by(PAIR_ADVICE, None)
        })
    }

    fn style(&self) -> Option<Finding> {
        let wanted = [("DeploymentType", "BLUE_GREEN"), ("DeploymentOption", "WITH_TRAFFIC_CONTROL")];
        let wrong: Vec<_> =
            wanted.into_iter().filter(|(name, value)| self.is_not(&format!("DeploymentStyle.{name}"), value)).collect();
        let edits =
            wrong.iter().map(|(name, value)| self.set(&["DeploymentStyle", name], Node::text(*value))).collect();
        let finding = self.error(
            "blue-green-style",
            "DeploymentStyle",
            "its DeploymentStyle is not blue/green with traffic control",
        );
        let fix = "set DeploymentType to BLUE_GREEN and DeploymentOption to WITH_TRAFFIC_CONTROL";
        (!wrong.is_empty()).then(|| Finding { edits, ..finding.fixed_by(fix, None) })
    }

    fn configuration(&self) -> Option<Finding> {
        let minutes = Node::Number(TERMINATION_MINUTES.into());
        let parts = [
            ("DeploymentReadyOption", Node::map([("ActionOnTimeout", Node::text("CONTINUE_DEPLOYMENT"))])),
            (
                "TerminateBlueInstancesOnDeploymentSuccess",
                Node::map([("Action", Node::text("TERMINATE")), ("TerminationWaitTimeInMinutes", minutes)]),
            ),
        ];
        let missing: Vec<_> =
            parts.into_iter().filter(|(name, _)| !self.has(&format!("{CONFIGURATION}.{name}"))).collect();
        let names =
            missing.iter().map(|(name, _)| (*name).to_owned()).reduce(|one, other| format!("{one} and {other}"))?;
        let (fault, aws_error) = if self.has(CONFIGURATION) {
            (format!("its {CONFIGURATION} lacks {names}"), None)
        } else {
            (
                format!("has no {CONFIGURATION}"),
                Some("For ECS deployment group, blueGreenDeploymentConfiguration must be specified"),
            )
        };
        let fix = format!(
            "add {names}; --fix shifts traffic at once and keeps the old tasks for {TERMINATION_MINUTES} minutes"
        );
        let edits = missing.into_iter().map(|(name, value)| self.set(&[CONFIGURATION, name], value)).collect();
        Some(Finding {
            aws_error,
            edits,
            ..self.error("blue-green-configuration", CONFIGURATION, &fault).fixed_by(fix, None)
        })
    }

    /// `Ref` gives a target group's ARN, where CodeDeploy wants its name.
    fn target_group_names(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (pair_at, pair) in self.values(PAIRS).into_iter().enumerate() {
            for (at, group) in pair.get("TargetGroups").map_or(&[][..], Item::as_list).iter().enumerate() {
                let Some((value, name)) = group.get("Name").and_then(|value| Some((value, value.get("Ref")?.text()?)))
                else {
                    continue;
                };
                if self.template.resource(name).is_some_and(|other| other.ty.ends_with("::TargetGroup")) {
                    let path = [
                        "LoadBalancerInfo",
                        "TargetGroupPairInfoList",
                        &pair_at.to_string(),
                        "TargetGroups",
                        &at.to_string(),
                        "Name",
                    ];
                    let attribute = format!("{name}.TargetGroupName");
                    let edit = self.set(&path, Node::call("GetAtt", Node::text(&attribute)));
                    let finding =
                        self.error("blue-green-load-balancer", "", &format!("gives the ARN of {name} as a name"));
                    findings.push(Finding {
                        span: value.span.clone(),
                        ..finding.fixed_by(format!("use Fn::GetAtt {attribute}"), edit)
                    });
                }
            }
        }
        findings
    }
}
