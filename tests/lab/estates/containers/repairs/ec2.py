"""Repairs to EC2's regional settings and fleets."""

from lab import Json
from lab.account import Account
from lab.gateway.messages import Call
from lab.gateway.rules import canned, rewritten
from lab.gateway.server import Gateway


def repair(account: Account) -> None:
    _tell_default_key(account.gateway)
    _tag_launched_instances(account)
    _keep_spot_templates(account.gateway)
    account.gateway.on("ec2:DescribeFleets", rewritten(_complete_fleets))
    account.gateway.on("ec2:DescribeNetworkInterfaces", rewritten(_mark_task_interfaces))


def _tell_default_key(gateway: Gateway) -> None:
    """moto can set it, and not return it."""
    keys: dict[str, str] = {}  # by region

    def remember(call: Call, data: Json) -> None:
        keys[call.region] = data["KmsKeyId"]

    gateway.on("ec2:ModifyEbsDefaultKmsKeyId", rewritten(remember))
    gateway.on("ec2:GetEbsDefaultKmsKeyId", canned(lambda call: {"KmsKeyId": keys.get(call.region, "alias/aws/ebs")}))


def _tag_launched_instances(account: Account) -> None:
    """AWS tags an instance with the fleet that launched it."""

    def tag(call: Call, data: Json) -> None:
        ec2 = account.client("ec2", call.region)
        if fleet := data.get("FleetId"):
            key, found = "aws:ec2:fleet-id", ec2.describe_fleet_instances(FleetId=fleet)
        else:
            fleet = data["SpotFleetRequestId"]
            key, found = "aws:ec2spot:fleet-request-id", ec2.describe_spot_fleet_instances(SpotFleetRequestId=fleet)
        instances = [each["InstanceId"] for each in found["ActiveInstances"]]
        ec2.create_tags(Resources=instances, Tags=[{"Key": key, "Value": fleet}])

    account.gateway.on("ec2:CreateFleet", rewritten(tag))
    account.gateway.on("ec2:RequestSpotFleet", rewritten(tag))


def _keep_spot_templates(gateway: Gateway) -> None:
    """moto turns a template into launch specifications, and fills in none of AWS's defaults."""
    configs: dict[str, Json] = {}

    def remember(call: Call, data: Json) -> None:
        def part(prefix: str) -> Json:
            return {key.rpartition(".")[2]: value for key, value in call.params.items() if prefix in key}

        configs[data["SpotFleetRequestId"]] = {
            "LaunchTemplateSpecification": part(".LaunchTemplateSpecification."),
            "Overrides": [part(".Overrides.1.")],
        }

    def restore(_: Call, data: Json) -> None:
        for fleet in data["SpotFleetRequestConfigs"]:
            fleet["ActivityStatus"] = "fulfilled"
            del fleet["SpotFleetRequestConfig"]["LaunchSpecifications"]
            fleet["SpotFleetRequestConfig"] |= {
                "ExcessCapacityTerminationPolicy": "Default",
                "InstanceInterruptionBehavior": "terminate",
                "LaunchTemplateConfigs": [configs[fleet["SpotFleetRequestId"]]],
                "OnDemandAllocationStrategy": "lowestPrice",
                "Type": "maintain",
            }

    gateway.on("ec2:RequestSpotFleet", rewritten(remember))
    gateway.on("ec2:DescribeSpotFleetRequests", rewritten(restore))


def _complete_fleets(_: Call, data: Json) -> None:
    """moto invents a start, and fills in no strategy."""
    for fleet in data["Fleets"]:
        fleet.pop("ValidFrom", None)
        fleet["OnDemandOptions"] = {"AllocationStrategy": "lowestPrice"}
        fleet["SpotOptions"] = {
            "AllocationStrategy": "lowestPrice",
            "InstanceInterruptionBehavior": "terminate",
            "InstancePoolsToUseCount": 1,
        }


def _mark_task_interfaces(_: Call, data: Json) -> None:
    """ECS manages the interface of a task."""
    for interface in data["NetworkInterfaces"]:
        if interface.get("Description") == "moto ECS":
            interface["RequesterManaged"] = True
