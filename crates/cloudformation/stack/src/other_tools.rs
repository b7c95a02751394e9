//! Recognises a stack whose template another tool writes. That tool's next deployment would drop what was added.

use anyhow::{Result, bail};
use unclick_model::glob_matches;

use crate::remote::{Deployed, elements, text};

enum Sign {
    /// A glob for the key of one of the stack's tags.
    Tag(&'static str),
    /// A glob for the stack's name.
    Name(&'static str),
    /// A glob for the template's description.
    Description(&'static str),
    /// A logical id, or a parameter's name.
    Part(&'static str),
    /// A key in a resource's metadata.
    Metadata(&'static str),
}

const CDK: &str = "the CDK writes its template. Define the resources in the app and run `cdk import`";
const SAM: &str = "the SAM CLI builds its template from another";
const STACK_SET: &str = "a stack set deploys its template";
const SERVERLESS: &str = "the Serverless Framework writes its template";

const SIGNS: [(Sign, &str); 15] = [
    (Sign::Description("*\"createdBy\":\"Amplify\"*"), "Amplify writes its template"),
    (Sign::Metadata("aws:cdk:path"), CDK),
    (Sign::Part("CDKMetadata"), CDK),
    (Sign::Part("BootstrapVersion"), CDK),
    (Sign::Part("CdkBootstrapVersion"), CDK),
    (Sign::Metadata("SamResourceId"), SAM),
    (Sign::Part("ServerlessDeploymentBucket"), SERVERLESS),
    (Sign::Description("The AWS CloudFormation template for this Serverless application"), SERVERLESS),
    (Sign::Description("*generated with Zappa*"), "Zappa writes its template"),
    (Sign::Tag("alpha.eksctl.io/*"), "eksctl writes its template"),
    (Sign::Tag("copilot-application"), "Copilot writes its template"),
    (Sign::Tag("elasticbeanstalk:*"), "Elastic Beanstalk writes its template"),
    (Sign::Tag("aws:servicecatalog:*"), "Service Catalog deploys its template"),
    (Sign::Tag("aws:proton:*"), "Proton writes its template"),
    (Sign::Name("StackSet-*"), STACK_SET),
];

/// Which tool writes or deploys the stack's template, as a sentence.
fn generator(stack: &Deployed) -> Option<&'static str> {
    let (template, name) = (&stack.template, text(&stack.description["StackName"]));
    let resources = || template.section("Resources").iter();
    let is_there = |sign: &Sign| match *sign {
        Sign::Tag(glob) => elements(&stack.description["Tags"]).iter().any(|tag| glob_matches(glob, text(&tag["Key"]))),
        Sign::Name(glob) => glob_matches(glob, name),
        Sign::Description(glob) => template
            .root()
            .get("Description")
            .and_then(|item| item.text())
            .is_some_and(|description| glob_matches(glob, description)),
        Sign::Part(part) => resources().chain(template.section("Parameters")).any(|entry| entry.key == part),
        Sign::Metadata(key) => {
            resources().any(|entry| entry.value.get("Metadata").is_some_and(|metadata| metadata.get(key).is_some()))
        }
    };
    let by_sign = SIGNS.iter().find(|(sign, _)| is_there(sign)).map(|(_, why)| *why);
    let by_type = stack.resources.values().any(|resource| resource.ty == "AWS::CDK::Metadata").then_some(CDK);
    by_sign.or(by_type)
}

/// The tool that would write the template anew over an edit. The SAM CLI and a stack set start from the user's own.
pub(crate) fn rewriter(stack: &Deployed) -> Option<&'static str> {
    let why = generator(stack).filter(|why| ![SAM, STACK_SET].contains(why))?;
    why.split(". ").next()
}

pub(crate) fn refuse_generated(stack: &Deployed) -> Result<()> {
    let name = text(&stack.description["StackName"]);
    let by_parent =
        (!text(&stack.description["ParentId"]).is_empty()).then_some("its parent stack deploys its template");
    if let Some(why) = generator(stack).or(by_parent) {
        bail!(
            "nothing is added to {name}, because its next deployment would drop it again: {why}. \
             Without --stack, the resources get stacks of their own"
        );
    }
    Ok(())
}
