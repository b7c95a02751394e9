"""Prometheus, with a rule and where its alerts go."""

from lab.estates.seed import Estate
from lab.estates.workloads.site import TAGS, Site

RULES = """groups:
  - name: fleet
    rules:
      - alert: DevicesOffline
        expr: sum(up) < 100
"""
ROUTES = """alertmanager_config: |
  route:
    receiver: operations
  receivers:
    - name: operations
      sns_configs:
        - topic_arn: {}
"""


def fill(estate: Estate, site: Site) -> None:
    amp = estate.aws("amp")
    created = amp.create_workspace(alias="fleet", tags=TAGS)
    workspace = estate.record("aws_prometheus_workspace", "fleet", created["workspaceId"])
    logs = f"arn:aws:logs:{estate.region}:{estate.account.id}:log-group:{estate.log_group('/prometheus/fleet')}:*"
    amp.create_logging_configuration(workspaceId=workspace, logGroupArn=logs)
    rules = amp.create_rule_groups_namespace(workspaceId=workspace, name="availability", data=RULES.encode())
    estate.record("aws_prometheus_rule_group_namespace", "availability", rules["arn"])
    amp.create_alert_manager_definition(workspaceId=workspace, data=ROUTES.format(site.topic).encode())
    estate.record("aws_prometheus_alert_manager_definition", "fleet", workspace)
