"""The staff's directory and desktops, the call centre, and an old workflow for returns."""

from lab.estates.seed import Estate
from lab.estates.workloads.site import TAG_LIST, TAGS, Site


def fill(estate: Estate, site: Site) -> None:
    _desktops(estate, site, _directory(estate, site))
    centre = estate.aws("connect").create_instance(
        InstanceAlias="helpline",
        IdentityManagementType="SAML",
        InboundCallsEnabled=True,
        OutboundCallsEnabled=False,
        Tags=TAGS,
    )
    instance = estate.record("aws_connect_instance", "helpline", centre["Id"])
    estate.aws("connect").update_instance_attribute(InstanceId=instance, AttributeType="CONTACTFLOW_LOGS", Value="true")

    swf = estate.aws("swf")
    returns = estate.record("aws_swf_domain", "returns", "returns")
    swf.register_domain(name=returns, description="Faulty units", workflowExecutionRetentionPeriodInDays="30")
    swf.register_domain(name="repairs-2019", workflowExecutionRetentionPeriodInDays="1")
    swf.deprecate_domain(name="repairs-2019")
    estate.left_out["deprecated domain"] = "repairs-2019"


def _directory(estate: Estate, site: Site) -> str:
    ds = estate.aws("ds")
    created = ds.create_microsoft_ad(
        Name="corp.example.com",
        ShortName="CORP",
        Password="CANARY-Directory-1",
        Edition="Standard",
        VpcSettings={"VpcId": site.network.vpc, "SubnetIds": site.network.subnets},
    )
    directory = estate.record("aws_directory_service_directory", "corp", created["DirectoryId"])
    ds.create_log_subscription(DirectoryId=directory, LogGroupName=estate.log_group("/directory/corp"))
    estate.record("aws_directory_service_log_subscription", "corp", directory)
    return directory


def _desktops(estate: Estate, site: Site, directory: str) -> None:
    workspaces = estate.aws("workspaces")
    workspaces.register_workspace_directory(DirectoryId=directory, SubnetIds=site.network.subnets, Tags=TAG_LIST)
    estate.record("aws_workspaces_directory", "corp", directory)
    properties = {
        "ComputeTypeName": "STANDARD",
        "RootVolumeSizeGib": 80,
        "UserVolumeSizeGib": 50,
        "RunningMode": "AUTO_STOP",
        "RunningModeAutoStopTimeoutInMinutes": 120,
    }
    desktop = {"DirectoryId": directory, "UserName": "hanako", "BundleId": "wsb-8vbljg4r6"}
    created = workspaces.create_workspaces(Workspaces=[{**desktop, "WorkspaceProperties": properties}])
    estate.record("aws_workspaces_workspace", "hanako", created["PendingRequests"][0]["WorkspaceId"])
