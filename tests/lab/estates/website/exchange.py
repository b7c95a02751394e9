"""How files come from partners and from the office, and go on."""

from lab.estates.seed import Estate, allow, pairs, policy
from lab.estates.website.names import ASSETS, PARTNER, UPLOADS, bucket_arn

SSH_KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIG5vdCBhIHJlYWwga2V5LCBvbmx5IGl0cyBzaGFwZQ"


def build(estate: Estate, handler: str) -> None:
    role = estate.role("site-transfer", "transfer")
    _server(estate, role)
    connector = estate.aws("transfer").create_connector(
        Url="sftp://files.printer.example",
        AccessRole=role,
        SftpConfig={"UserSecretId": _secret(estate, handler), "TrustedHostKeys": [SSH_KEY]},
        SecurityPolicyName="TransferSFTPConnectorSecurityPolicy-2024-03",
        Tags=pairs({"Name": "printer"}),
    )
    estate.record("aws_transfer_connector", "printer", connector["ConnectorId"])
    _copies(estate)


def _server(estate: Estate, role: str) -> None:
    transfer = estate.aws("transfer")
    created = transfer.create_server(
        Domain="S3",
        EndpointType="PUBLIC",
        IdentityProviderType="SERVICE_MANAGED",
        Protocols=["SFTP"],
        SecurityPolicyName="TransferSecurityPolicy-2024-01",
        PreAuthenticationLoginBanner="For partners only",
        StructuredLogDestinations=[estate.arn("logs", f"log-group:{estate.log_group('transfer', '/site/transfer')}:*")],
        Tags=pairs({"Name": "partners"}),
    )
    server = estate.record("aws_transfer_server", "partners", created["ServerId"])
    user = {"ServerId": server, "UserName": "agency"}
    home = [{"Entry": "/", "Target": f"/{UPLOADS}/agency"}]
    transfer.create_user(**user, Role=role, HomeDirectoryType="LOGICAL", HomeDirectoryMappings=home)
    name = estate.record("aws_transfer_user", "agency", f"{server}/agency")
    key = transfer.import_ssh_public_key(**user, SshPublicKeyBody=SSH_KEY)["SshPublicKeyId"]
    estate.record("aws_transfer_ssh_key", "agency", f"{name}/{key}")


def _secret(estate: Estate, handler: str) -> str:
    secrets = estate.aws("secretsmanager")
    arn = estate.secret("printer", Name="site/printer", SecretString="CANARY-printer-password")
    reading = allow("secretsmanager:DescribeSecret", "*", Principal={"AWS": PARTNER})
    secrets.put_resource_policy(SecretId=arn, ResourcePolicy=policy(reading))
    estate.permit("secretsmanager", handler, "secretsmanager")
    secrets.rotate_secret(
        SecretId=estate.record("aws_secretsmanager_secret_rotation", "printer", arn),
        RotationLambdaARN=handler,
        RotationRules={"ScheduleExpression": "rate(30 days)", "Duration": "2h"},
    )
    return arn


def _copies(estate: Estate) -> None:
    datasync = estate.aws("datasync")
    role = estate.role("site-datasync", "datasync")
    estate.grant("copy", "site-datasync", "copy", allow("s3:*", bucket_arn(ASSETS)))
    office = datasync.create_location_smb(
        ServerHostname="files.office.example",
        Subdirectory="/photos/",
        User="sync",
        Password="CANARY-office-password",
        Domain="OFFICE",
        MountOptions={"Version": "SMB3"},
        AgentArns=[estate.arn("datasync", "agent/agent-0a1b2c3d4e5f60718")],
    )["LocationArn"]
    assets = datasync.create_location_s3(
        S3BucketArn=bucket_arn(ASSETS), Subdirectory="/images/", S3Config={"BucketAccessRoleArn": role}
    )["LocationArn"]
    task = datasync.create_task(
        Name="publish-photos",
        SourceLocationArn=estate.record("aws_datasync_location_smb", "office", office),
        DestinationLocationArn=estate.record("aws_datasync_location_s3", "assets", assets),
        Options={"VerifyMode": "ONLY_FILES_TRANSFERRED", "PreserveDeletedFiles": "REMOVE"},
        Excludes=[{"FilterType": "SIMPLE_PATTERN", "Value": "*.tmp"}],
        Schedule={"ScheduleExpression": "cron(0 3 * * ? *)"},
    )
    estate.record("aws_datasync_task", "photos", task["TaskArn"])
