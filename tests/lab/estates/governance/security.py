"""The services that look for threats, a private certificate authority, and a key from another region."""

from lab.estates.seed import Estate, allow, pairs, policy


def build(estate: Estate) -> None:
    _guardduty(estate)
    _scanners(estate)
    _authority(estate)
    _replica(estate)


def _guardduty(estate: Estate) -> None:
    client = estate.aws("guardduty")
    created = client.create_detector(
        Enable=True, FindingPublishingFrequency="ONE_HOUR", Features=[{"Name": "S3_DATA_EVENTS", "Status": "ENABLED"}]
    )
    detector = estate.record("aws_guardduty_detector", "main", created["DetectorId"])
    client.create_filter(
        DetectorId=detector,
        Name="port-probes",
        Description="The bastion is probed all day",
        Action="ARCHIVE",
        Rank=1,
        FindingCriteria={"Criterion": {"type": {"Equals": ["Recon:EC2/PortProbeUnprotectedPort"]}}},
    )
    estate.record("aws_guardduty_filter", "probes", f"{detector}:port-probes")
    location = f"https://s3.amazonaws.com/{estate.bucket('governance-lists')}/offices.txt"
    offices = client.create_ip_set(DetectorId=detector, Name="offices", Format="TXT", Location=location, Activate=True)
    estate.record("aws_guardduty_ipset", "offices", f"{detector}:{offices['IpSetId']}")


def _scanners(estate: Estate) -> None:
    account = estate.account.id
    hub = estate.aws("securityhub")
    hub.enable_security_hub(EnableDefaultStandards=False)
    estate.record("aws_securityhub_account", "main", account)
    hub.create_members(AccountDetails=[{"AccountId": "999988887777", "Email": "partner@example.com"}])
    estate.record("aws_securityhub_member", "partner", "999988887777")

    inspector = estate.aws("inspector2")
    inspector.enable(accountIds=[account], resourceTypes=["EC2", "ECR"])
    estate.record("aws_inspector2_enabler", "main", f"{account}-EC2:ECR")
    minor = {"severity": [{"comparison": "EQUALS", "value": "LOW"}]}
    created = inspector.create_filter(name="minor-findings", action="SUPPRESS", filterCriteria=minor)
    estate.record("aws_inspector2_filter", "minor", created["arn"])


def _authority(estate: Estate) -> None:
    client = estate.aws("acm-pca")
    created = client.create_certificate_authority(
        CertificateAuthorityType="ROOT",
        CertificateAuthorityConfiguration={
            "KeyAlgorithm": "RSA_2048",
            "SigningAlgorithm": "SHA256WITHRSA",
            "Subject": {"CommonName": "Acme Internal", "Organization": "Acme"},
        },
        Tags=pairs({"Owner": "platform"}),
    )
    authority = estate.record("aws_acmpca_certificate_authority", "internal", created["CertificateAuthorityArn"])
    own = {"CertificateAuthorityArn": authority}
    issued = client.issue_certificate(
        **own,
        Csr=client.get_certificate_authority_csr(**own)["Csr"],
        SigningAlgorithm="SHA256WITHRSA",
        TemplateArn="arn:aws:acm-pca:::template/RootCACertificate/V1",
        Validity={"Type": "YEARS", "Value": 10},
    )
    certificate = client.get_certificate(**own, CertificateArn=issued["CertificateArn"])["Certificate"]
    client.import_certificate_authority_certificate(**own, Certificate=certificate)
    partner = {"AWS": "arn:aws:iam::999988887777:root"}
    client.put_policy(
        ResourceArn=authority, Policy=policy(allow("acm-pca:GetCertificate", authority, Principal=partner))
    )
    estate.record("aws_acmpca_policy", "internal", authority)


def _replica(estate: Estate) -> None:
    home = estate.aws("kms", "eu-west-1")
    key = home.create_key(Description="Signed exports", MultiRegion=True)["KeyMetadata"]["KeyId"]
    home.replicate_key(KeyId=key, ReplicaRegion=estate.region)
    estate.record("aws_kms_replica_key", "exports", key)
    estate.aws("kms").create_alias(
        AliasName=estate.record("aws_kms_alias", "exports", "alias/exports"), TargetKeyId=key
    )
