"""IAM in full: paths, boundaries, inline policies of each kind, and a user in several groups."""

from lab.estates.seed import Estate, allow, pairs, policy


def build(estate: Estate) -> None:
    iam = estate.aws("iam")
    boundary = estate.managed_policy("boundary", allow(["s3:*", "logs:*"], "*"), Path="/guardrails/")
    reports = estate.managed_policy("reports", allow("s3:GetObject", "arn:aws:s3:::acme-plain/*"), Path="/")
    # Only the default version is the policy's setting.
    newer = policy(allow("s3:GetObject", "arn:aws:s3:::acme-plain/reports/*"))
    iam.create_policy_version(PolicyArn=reports, PolicyDocument=newer, SetAsDefault=True)

    estate.role(
        "reporter",
        "ec2",
        Path="/apps/",
        Description="Writes the monthly report",
        MaxSessionDuration=7200,
        PermissionsBoundary=boundary,
    )
    estate.role("auditor", "ec2")
    for role in ("reporter", "auditor"):
        iam.attach_role_policy(RoleName=role, PolicyArn=reports)
        estate.record("aws_iam_role_policy_attachment", role, f"{role}/{reports}")
    estate.instance_profile("reporter", "reporter", Path="/apps/")

    for group in ("admins", "developers", "on-call"):
        iam.create_group(GroupName=estate.record("aws_iam_group", group, group), Path="/teams/")
    for user, groups in (("alice", ["admins", "developers", "on-call"]), ("bob", ["developers"]), ("carol", [])):
        iam.create_user(
            UserName=estate.record("aws_iam_user", user, user), Path="/people/", Tags=pairs({"Team": "web"})
        )
        for group in groups:
            iam.add_user_to_group(GroupName=group, UserName=user)
        if groups:
            estate.record("aws_iam_user_group_membership", user, "/".join([user, *groups]))
    iam.put_user_permissions_boundary(UserName="bob", PermissionsBoundary=boundary)
    estate.left_out["access key"] = iam.create_access_key(UserName="bob")["AccessKey"]["AccessKeyId"]

    iam.attach_user_policy(UserName="carol", PolicyArn=reports)
    estate.record("aws_iam_user_policy_attachment", "carol", f"carol/{reports}")
    iam.attach_group_policy(GroupName="developers", PolicyArn=reports)
    estate.record("aws_iam_group_policy_attachment", "developers", f"developers/{reports}")

    for kind, holder, name, action in (
        ("role", "reporter", "write-logs", "logs:PutLogEvents"),
        ("role", "reporter", "list-buckets", "s3:ListAllMyBuckets"),
        ("user", "alice", "billing", "ce:GetCostAndUsage"),
        ("group", "on-call", "restart", "ec2:RebootInstances"),
    ):
        put = getattr(iam, f"put_{kind}_policy")
        put(PolicyName=name, PolicyDocument=policy(allow(action, "*")), **{f"{kind.title()}Name": holder})
        estate.record(f"aws_iam_{kind}_policy", name, f"{holder}:{name}")
