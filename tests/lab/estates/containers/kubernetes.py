"""An EKS cluster with two node groups and a Fargate profile, and one in Auto Mode."""

from lab import Json
from lab.estates.containers.base import Platform
from lab.estates.seed import Estate, tagged

CLUSTER = "platform"


def build(estate: Estate, platform: Platform) -> None:
    eks, subnets = estate.aws("eks"), platform.network.subnets
    cluster = eks.create_cluster(
        name=estate.record("aws_eks_cluster", CLUSTER, CLUSTER),
        version="1.33",
        roleArn=estate.role_that_may("eks-control-plane", "eks", ["ec2:Describe*"]),
        resourcesVpcConfig={
            "subnetIds": subnets,
            "securityGroupIds": [platform.group],
            "endpointPrivateAccess": True,
            "endpointPublicAccess": True,
            "publicAccessCidrs": ["203.0.113.0/24"],
        },
        logging={"clusterLogging": [{"types": ["api", "audit"], "enabled": True}]},
        encryptionConfig=[{"resources": ["secrets"], "provider": {"keyArn": platform.key}}],
        accessConfig={"authenticationMode": "API"},
        upgradePolicy={"supportType": "STANDARD"},
        tags={"team": "platform"},
    )["cluster"]
    estate.aws("ssm").put_parameter(Name="/platform/endpoint", Type="String", Value=cluster["endpoint"])
    estate.record("aws_ssm_parameter", "endpoint", "/platform/endpoint")

    _node_groups(estate, subnets)
    _auto_mode(estate, cluster["roleArn"], subnets)
    eks.create_fargate_profile(
        clusterName=CLUSTER,
        fargateProfileName="reports",
        podExecutionRoleArn=estate.role("eks-pods", "eks-fargate-pods"),
        subnets=subnets,
        selectors=[{"namespace": "reports", "labels": {"compute": "fargate"}}],
    )
    estate.record("aws_eks_fargate_profile", "reports", f"{CLUSTER}:reports")


def _node_groups(estate: Estate, subnets: list[str]) -> None:
    ec2 = estate.aws("ec2")
    metadata = {"HttpTokens": "required", "HttpPutResponseHopLimit": 2}
    template = estate.launch_template("eks-nodes", {"MetadataOptions": metadata})
    role = estate.role_that_may("eks-nodes", "ec2", ["ecr:BatchGetImage"])
    groups: dict[str, Json] = {
        "general": {"instanceTypes": ["m6i.large"], "diskSize": 80, "labels": {"pool": "general"}},
        "spot": {
            "instanceTypes": ["c6i.large", "c6a.large"],
            "capacityType": "SPOT",
            "launchTemplate": {"id": template, "version": "1"},
            "taints": [{"key": "spot", "value": "true", "effect": "NO_SCHEDULE"}],
        },
    }
    for name, settings in groups.items():
        estate.aws("eks").create_nodegroup(
            clusterName=CLUSTER,
            nodegroupName=name,
            nodeRole=role,
            subnets=subnets,
            version="1.33",
            amiType="AL2023_x86_64_STANDARD",
            scalingConfig={"minSize": 1, "maxSize": 6, "desiredSize": 2},
            **settings,
        )
        estate.record("aws_eks_node_group", name, f"{CLUSTER}:{name}")

    # EKS launches each group from a template of its own, which moto does not make.
    own = ec2.create_launch_template(
        LaunchTemplateName="eks-5ac8e1d2",
        LaunchTemplateData={"InstanceType": "m6i.large"},
        **tagged("launch-template", {"eks:cluster-name": CLUSTER, "eks:nodegroup-name": "general"}),
    )
    estate.left_out["node group's template"] = own["LaunchTemplate"]["LaunchTemplateId"]


def _auto_mode(estate: Estate, role: str, subnets: list[str]) -> None:
    nodes = estate.role("eks-auto-nodes", "ec2")
    estate.aws("eks").create_cluster(
        name=estate.record("aws_eks_cluster", "experiments", "experiments"),
        version="1.33",
        roleArn=role,
        resourcesVpcConfig={"subnetIds": subnets, "endpointPublicAccess": True},
        accessConfig={"authenticationMode": "API"},
        bootstrapSelfManagedAddons=False,
        computeConfig={"enabled": True, "nodePools": ["general-purpose"], "nodeRoleArn": nodes},
        kubernetesNetworkConfig={"elasticLoadBalancing": {"enabled": True}},
        storageConfig={"blockStorage": {"enabled": True}},
    )
