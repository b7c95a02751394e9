"""Settings in AppConfig, and an older application that still runs on Elastic Beanstalk."""

import json

from lab.estates.containers.base import Platform
from lab.estates.seed import Estate

OPTIONS = [
    ("aws:elasticbeanstalk:environment", "EnvironmentType", "SingleInstance"),
    ("aws:elasticbeanstalk:application:environment", "SESSION_KEY", "CANARY-beanstalk-env"),
]


def build(estate: Estate, _: Platform) -> None:
    _configuration(estate)
    beanstalk = estate.aws("elasticbeanstalk")
    beanstalk.create_application(ApplicationName=estate.record("aws_elastic_beanstalk_application", "wiki", "wiki"))
    created = beanstalk.create_environment(
        ApplicationName="wiki",
        EnvironmentName="wiki-live",
        SolutionStackName="64bit Amazon Linux 2023 v4.6.0 running Docker",
        OptionSettings=[{"Namespace": space, "OptionName": name, "Value": value} for space, name, value in OPTIONS],
    )
    estate.record("aws_elastic_beanstalk_environment", "wiki-live", created["EnvironmentId"])


def _configuration(estate: Estate) -> None:
    appconfig = estate.aws("appconfig")
    application = appconfig.create_application(Name="orders", Description="Settings of the order service")["Id"]
    estate.record("aws_appconfig_application", "orders", application)
    profile = appconfig.create_configuration_profile(
        ApplicationId=application, Name="limits", LocationUri="hosted", Type="AWS.Freeform"
    )["Id"]
    estate.record("aws_appconfig_configuration_profile", "limits", f"{profile}:{application}")
    for limit in (20, 50):
        appconfig.create_hosted_configuration_version(
            ApplicationId=application,
            ConfigurationProfileId=profile,
            Description=f"Up to {limit} items",
            ContentType="application/json",
            Content=json.dumps({"basket": limit, "webhook": "CANARY-appconfig"}).encode(),
        )
    estate.left_out["older configuration"] = f"{application}/{profile}/1"
    estate.record("aws_appconfig_hosted_configuration_version", "limits", f"{application}/{profile}/2")
