"""Pipelines and scaling, as several estates have them."""

from lab import Json
from lab.estates.seed import Estate


def pipeline(estate: Estate, name: str, role: str, artifacts: str, stages: list[Json]) -> None:
    estate.aws("codepipeline").create_pipeline(
        pipeline={
            "name": estate.record("aws_codepipeline", name, name),
            "roleArn": role,
            "pipelineType": "V2",
            "executionMode": "QUEUED",
            "artifactStore": {"type": "S3", "location": artifacts},
            "stages": stages,
        }
    )


def stage(category: str, provider: str, settings: Json) -> Json:
    kind = {"category": category, "owner": "AWS", "provider": provider, "version": "1"}
    return {"name": category, "actions": [{"name": category, "actionTypeId": kind, "runOrder": 1, **settings}]}


def scalable(estate: Estate, name: str, dimension: str, resource: str, least: int, most: int) -> Json:
    """Returns the parameters that name the target."""
    target = {"ServiceNamespace": dimension.partition(":")[0], "ResourceId": resource, "ScalableDimension": dimension}
    estate.aws("application-autoscaling").register_scalable_target(MinCapacity=least, MaxCapacity=most, **target)
    estate.record("aws_appautoscaling_target", name, "/".join(target.values()))
    return target


def track(estate: Estate, name: str, target: Json, policy: str, metric: str, value: int) -> None:
    tracking = {"TargetValue": value, "PredefinedMetricSpecification": {"PredefinedMetricType": metric}}
    estate.aws("application-autoscaling").put_scaling_policy(
        PolicyName=policy,
        PolicyType="TargetTrackingScaling",
        TargetTrackingScalingPolicyConfiguration=tracking,
        **target,
    )
    estate.record("aws_appautoscaling_policy", name, "/".join([*target.values(), policy]))
