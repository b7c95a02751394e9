"""How people sign in: Identity Center, and what IAM sets for the whole account."""

from lab.estates.seed import Estate, allow, policy

METADATA = f'<EntityDescriptor entityID="https://idp.example.com"><!--{" padding" * 130} --></EntityDescriptor>'
PEM = "-----BEGIN {0}-----\n{1}\n-----END {0}-----"


def build(estate: Estate) -> None:
    _identity_center(estate)
    _iam(estate)


def _identity_center(estate: Estate) -> None:
    sso, people = estate.aws("sso-admin"), estate.aws("identitystore")
    (found,) = sso.list_instances()["Instances"]
    instance, store = found["InstanceArn"], found["IdentityStoreId"]

    user = people.create_user(
        IdentityStoreId=store,
        UserName="mika",
        DisplayName="Mika Sato",
        Name={"GivenName": "Mika", "FamilyName": "Sato"},
        Emails=[{"Value": "mika@example.com", "Type": "work", "Primary": True}],
    )["UserId"]
    group = people.create_group(IdentityStoreId=store, DisplayName="Auditors", Description="They only read")["GroupId"]
    member = people.create_group_membership(IdentityStoreId=store, GroupId=group, MemberId={"UserId": user})
    estate.record("aws_identitystore_user", "mika", f"{store}/{user}")
    estate.record("aws_identitystore_group", "auditors", f"{store}/{group}")
    estate.record("aws_identitystore_group_membership", "mika", f"{store}/{member['MembershipId']}")

    created = sso.create_permission_set(InstanceArn=instance, Name="Audit", Description="Reads", SessionDuration="PT4H")
    own = {"InstanceArn": instance, "PermissionSetArn": created["PermissionSet"]["PermissionSetArn"]}
    set_id = estate.record("aws_ssoadmin_permission_set", "audit", f"{own['PermissionSetArn']},{instance}")
    managed = "arn:aws:iam::aws:policy/SecurityAudit"
    sso.attach_managed_policy_to_permission_set(**own, ManagedPolicyArn=managed)
    estate.record("aws_ssoadmin_managed_policy_attachment", "audit", f"{managed},{set_id}")
    reference = {"Name": "read-reports", "Path": "/audit/"}
    sso.attach_customer_managed_policy_reference_to_permission_set(**own, CustomerManagedPolicyReference=reference)
    estate.record("aws_ssoadmin_customer_managed_policy_attachment", "audit", f"read-reports,/audit/,{set_id}")
    sso.put_inline_policy_to_permission_set(**own, InlinePolicy=policy(allow("ce:Get*", "*")))
    estate.record("aws_ssoadmin_permission_set_inline_policy", "audit", set_id)
    account = estate.account.id
    sso.create_account_assignment(
        **own, TargetId=account, TargetType="AWS_ACCOUNT", PrincipalType="GROUP", PrincipalId=group
    )
    estate.record("aws_ssoadmin_account_assignment", "auditors", f"{group},GROUP,{account},AWS_ACCOUNT,{set_id}")


def _iam(estate: Estate) -> None:
    iam = estate.aws("iam")
    iam.create_account_alias(AccountAlias=estate.record("aws_iam_account_alias", "main", "acme-management"))
    iam.update_account_password_policy(
        MinimumPasswordLength=16, RequireSymbols=True, PasswordReusePrevention=12, AllowUsersToChangePassword=True
    )
    estate.record("aws_iam_account_password_policy", "main", "iam-account-password-policy")

    def saml(name: str) -> str:
        return str(iam.create_saml_provider(Name=name, SAMLMetadataDocument=METADATA)["SAMLProviderArn"])

    estate.record("aws_iam_saml_provider", "vpn", saml("vpn"))
    estate.left_out["Identity Center's provider"] = saml("AWSSSO_1a2b3c4d5e6f7a8b_DO_NOT_DELETE")
    iam.upload_server_certificate(
        ServerCertificateName=estate.record("aws_iam_server_certificate", "legacy", "legacy-portal"),
        Path="/cloudfront/",
        CertificateBody=PEM.format("CERTIFICATE", "TUlJQg=="),
        PrivateKey=PEM.format("PRIVATE KEY", "CANARY-server-key"),
    )
    iam.create_user(UserName=estate.record("aws_iam_user", "scanner", "scanner"))
    key = iam.create_access_key(UserName="scanner")["AccessKey"]["AccessKeyId"]
    estate.record("aws_iam_access_key", "scanner", key)
