"""An Auto Scaling group on a launch configuration, with a policy of each kind and a schedule."""

from datetime import UTC, datetime

from lab import Json
from lab.estates.seed import Estate, Network

POLICIES: dict[str, Json] = {
    "simple": {
        "PolicyType": "SimpleScaling",
        "AdjustmentType": "ChangeInCapacity",
        "ScalingAdjustment": -1,
        "Cooldown": 120,
    },
    "step": {
        "PolicyType": "StepScaling",
        "AdjustmentType": "ChangeInCapacity",
        "MetricAggregationType": "Average",
        "StepAdjustments": [
            {"MetricIntervalLowerBound": 0, "MetricIntervalUpperBound": 20, "ScalingAdjustment": 1},
            {"MetricIntervalLowerBound": 20, "ScalingAdjustment": 2},
        ],
    },
    "tracking": {
        "PolicyType": "TargetTrackingScaling",
        "TargetTrackingConfiguration": {
            "PredefinedMetricSpecification": {"PredefinedMetricType": "ASGAverageCPUUtilization"},
            "TargetValue": 60,
        },
    },
}


def build(estate: Estate, office: Network, group: str) -> None:
    scaling = estate.aws("autoscaling")
    scaling.create_launch_configuration(
        LaunchConfigurationName=estate.record("aws_launch_configuration", "workers", "workers"),
        ImageId=estate.image,
        InstanceType="t3.small",
        KeyName="admin",
        SecurityGroups=[group],
        InstanceMonitoring={"Enabled": False},
        UserData="#!/bin/sh\nsystemctl start worker\n",
    )
    name = estate.record("aws_autoscaling_group", "workers", "workers")
    scaling.create_auto_scaling_group(
        AutoScalingGroupName=name,
        LaunchConfigurationName="workers",
        MinSize=1,
        MaxSize=4,
        DesiredCapacity=1,
        VPCZoneIdentifier=",".join(office.subnets),
    )
    (launched,) = scaling.describe_auto_scaling_instances()["AutoScalingInstances"]
    estate.left_out["scaled instance"] = launched["InstanceId"]

    for policy, settings in POLICIES.items():
        scaling.put_scaling_policy(AutoScalingGroupName=name, PolicyName=policy, **settings)
        estate.record("aws_autoscaling_policy", policy, f"{name}/{policy}")
    scaling.put_scheduled_update_group_action(
        AutoScalingGroupName=name,
        ScheduledActionName="night",
        Recurrence="0 22 * * *",
        TimeZone="Asia/Tokyo",
        StartTime=datetime(2099, 1, 1, 13, tzinfo=UTC),
        MinSize=0,
        MaxSize=1,
        DesiredCapacity=0,
    )
    estate.record("aws_autoscaling_schedule", "night", f"{name}/night")
