"""What hangs on an EKS cluster and on a scaling group, and two kinds of image registry."""

from lab.estates.canned.replies import ONCE, answer
from lab.estates.seed import Estate, Network, policy
from lab.gateway.rules import rewritten


def build(estate: Estate, network: Network) -> None:
    _kubernetes(estate, network)
    _capacity(estate, network)
    _registries(estate)


def _kubernetes(estate: Estate, network: Network) -> None:
    cluster = estate.record("aws_eks_cluster", "apps", "apps")
    estate.aws("eks").create_cluster(
        name=cluster,
        version="1.33",
        roleArn=estate.role("apps-control-plane", "eks"),
        resourcesVpcConfig={"subnetIds": network.subnets, "endpointPublicAccess": True},
        accessConfig={"authenticationMode": "API"},
    )
    by_entries = rewritten(lambda _, reply: reply["cluster"].update(accessConfig={"authenticationMode": "API"}))
    estate.account.gateway.on("eks:DescribeCluster", by_entries)
    answer(estate, "eks:ListAddons", addons=["coredns"])
    addon = {
        "addonName": "coredns",
        "clusterName": cluster,
        "status": "ACTIVE",
        "addonVersion": "v1.12.1-eksbuild.2",
        "addonArn": estate.arn("eks", "addon/apps/coredns/a2c8e1f0-77aa-4b1c-9d3e-0f6b5a4c3d21"),
        "configurationValues": '{"replicaCount":3}',
        "namespaceConfig": {"namespace": "kube-system"},
    }
    answer(estate, "eks:DescribeAddon", addon=addon | {"createdAt": ONCE, "modifiedAt": ONCE})
    estate.record("aws_eks_addon", "coredns", "apps:coredns")

    role = estate.role("apps-operators", "ec2")
    answer(estate, "eks:ListAccessEntries", accessEntries=[role])
    entry = {
        "clusterName": cluster,
        "principalArn": role,
        "kubernetesGroups": ["operators"],
        "accessEntryArn": estate.arn("eks", f"access-entry/apps/role/{estate.account.id}/apps-operators/5ec9a1b2"),
        "username": f"arn:aws:sts::{estate.account.id}:assumed-role/apps-operators/{{{{SessionName}}}}",
        "type": "STANDARD",
    }
    answer(estate, "eks:DescribeAccessEntry", accessEntry=entry | {"createdAt": ONCE, "modifiedAt": ONCE})
    estate.record("aws_eks_access_entry", "operators", f"apps:{role}")
    view = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy"
    scope = {"type": "namespace", "namespaces": ["web"]}
    granted = [{"policyArn": view, "accessScope": scope, "associatedAt": ONCE, "modifiedAt": ONCE}]
    answer(estate, "eks:ListAssociatedAccessPolicies", associatedAccessPolicies=granted)
    estate.record("aws_eks_access_policy_association", "view", f"apps#{role}#{view}")


def _capacity(estate: Estate, network: Network) -> None:
    data = {"ImageId": estate.image, "InstanceType": "t3.small"}
    created = estate.aws("ec2").create_launch_template(LaunchTemplateName="hosts", LaunchTemplateData=data)
    template = estate.record("aws_launch_template", "hosts", created["LaunchTemplate"]["LaunchTemplateId"])
    scaling = estate.aws("autoscaling")
    scaling.create_auto_scaling_group(
        AutoScalingGroupName=estate.record("aws_autoscaling_group", "hosts", "hosts"),
        LaunchTemplate={"LaunchTemplateId": template, "Version": "$Latest"},
        MinSize=0,
        MaxSize=4,
        VPCZoneIdentifier=",".join(network.subnets),
    )
    hook = {
        "LifecycleHookName": "drain",
        "AutoScalingGroupName": "hosts",
        "LifecycleTransition": "autoscaling:EC2_INSTANCE_TERMINATING",
        "HeartbeatTimeout": 600,
        "GlobalTimeout": 60000,
        "DefaultResult": "CONTINUE",
    }
    answer(estate, "autoscaling:DescribeLifecycleHooks", LifecycleHooks=[hook])
    estate.record("aws_autoscaling_lifecycle_hook", "drain", "hosts/drain")

    steps = {"minimumScalingStepSize": 1, "maximumScalingStepSize": 10000, "instanceWarmupPeriod": 300}
    group = {
        "autoScalingGroupArn": scaling.describe_auto_scaling_groups()["AutoScalingGroups"][0]["AutoScalingGroupARN"],
        "managedScaling": {"status": "ENABLED", "targetCapacity": 90, **steps},
        "managedTerminationProtection": "DISABLED",
        "managedDraining": "ENABLED",
    }
    own = estate.record("aws_ecs_capacity_provider", "hosts", estate.arn("ecs", "capacity-provider/hosts"))
    provider = {"capacityProviderArn": own, "name": "hosts", "status": "ACTIVE", "autoScalingGroupProvider": group}
    answer(estate, "ecs:DescribeCapacityProviders", capacityProviders=[provider])
    answer(estate, "ecs:ListTagsForResource", tags=[])


def _registries(estate: Estate) -> None:
    estate.aws("ecr").create_repository(repositoryName=estate.record("aws_ecr_repository", "web", "web"))
    pull = {"Sid": "Pull", "Effect": "Allow", "Principal": {"AWS": "arn:aws:iam::999988887777:root"}}
    text = policy(pull | {"Action": "ecr:BatchGetImage"})
    answer(estate, "ecr:GetRepositoryPolicy", registryId=estate.account.id, repositoryName="web", policyText=text)
    estate.record("aws_ecr_repository_policy", "web", "web")

    public = {
        "repositoryArn": estate.arn("ecr-public", "repository/agent", region=""),
        "registryId": estate.account.id,
        "repositoryName": estate.record("aws_ecrpublic_repository", "agent", "agent", region="us-east-1"),
        "repositoryUri": "public.ecr.aws/k7x2m9p4/agent",
    }
    answer(estate, "ecr-public:DescribeRepositories", repositories=[public | {"createdAt": ONCE}])
    about = {"description": "Collects metrics", "architectures": ["ARM 64"], "operatingSystems": ["Linux"]}
    answer(estate, "ecr-public:GetRepositoryCatalogData", catalogData=about)
    answer(estate, "ecr-public:ListTagsForResource", tags=[])
