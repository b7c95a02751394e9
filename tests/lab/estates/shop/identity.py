"""The shop's roles, user, group and policies."""

from lab.estates.seed import allow
from lab.estates.shop.context import PREFIX, Shop, named, tags


def identity(shop: Shop) -> None:
    iam = shop.aws("iam")
    for name, service in (("ec2", "ec2"), ("task", "ecs-tasks"), ("deploy", "codedeploy"), ("worker", "lambda")):
        description = f"Lets {service} act for {PREFIX}"
        shop.roles[name] = shop.role(name, service, RoleName=named(name), Description=description, Tags=tags(name))
    access = [
        allow("sqs:SendMessage", shop.queue_arn),
        allow(["dynamodb:GetItem", "dynamodb:Query"], [shop.table_arn, f"{shop.table_arn}/index/*"]),
        allow("kms:Decrypt", shop.key_arn),
    ]
    for role, name, statements in (
        ("task", "app-access", access),
        ("worker", "consume", [allow(["sqs:DeleteMessage", "sqs:ReceiveMessage"], shop.queue_arn)]),
        ("deploy", "pass-role", [allow("iam:PassRole", shop.roles["task"])]),
    ):
        shop.grant(f"{role}-{name}", named(role), name, *statements)

    # The ${aws:username} variable must come out escaped in HCL.
    shared = shop.managed_policy(
        "assets-read",
        allow("s3:ListBucket", shop.bucket_arn),
        allow("s3:GetObject", shop.bucket_arn + "/home/${aws:username}/*"),
        PolicyName=named("assets-read"),
        Description="Shared by a role, a user and a group",
    )
    role = named("ec2")
    user = shop.record("aws_iam_user", "ci", named("ci"))
    group = shop.record("aws_iam_group", "developers", named("developers"))
    iam.create_user(UserName=user, Tags=tags("ci"))
    iam.create_group(GroupName=group)
    iam.add_user_to_group(GroupName=group, UserName=user)
    shop.record("aws_iam_user_group_membership", "ci", f"{user}/{group}")
    iam.attach_role_policy(RoleName=role, PolicyArn=shared)
    iam.attach_user_policy(UserName=user, PolicyArn=shared)
    iam.attach_group_policy(GroupName=group, PolicyArn=shared)
    for kind, holder in (("role", role), ("user", user), ("group", group)):
        shop.record(f"aws_iam_{kind}_policy_attachment", "assets-read", f"{holder}/{shared}")

    shop.profile = shop.instance_profile("ec2", role)
