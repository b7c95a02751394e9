"""A user pool with two clients and a partner's sign-in, and an identity pool on top."""

from dataclasses import dataclass

from lab.estates.seed import Estate
from lab.estates.serverless.functions import Functions


@dataclass(frozen=True)
class Users:
    pool: str
    arn: str
    endpoint: str
    client: str


def build(estate: Estate, functions: Functions) -> Users:
    cognito = estate.aws("cognito-idp")
    seat = {"MinLength": "0", "MaxLength": "8"}
    created = cognito.create_user_pool(
        PoolName="tickets-customers",
        UsernameAttributes=["email"],
        AutoVerifiedAttributes=["email"],
        Policies={"PasswordPolicy": {"MinimumLength": 12, "RequireNumbers": True, "TemporaryPasswordValidityDays": 3}},
        LambdaConfig={"PostConfirmation": functions.welcome},
        Schema=[{"Name": "seat", "AttributeDataType": "String", "Mutable": True, "StringAttributeConstraints": seat}],
        UserPoolAddOns={"AdvancedSecurityMode": "AUDIT"},
        UserPoolTier="PLUS",
        UserPoolTags={"team": "accounts"},
    )["UserPool"]
    pool = estate.record("aws_cognito_user_pool", "customers", created["Id"])
    estate.permit("sign-up", functions.welcome, "cognito-idp", SourceArn=created["Arn"])
    _pool_settings(estate, pool)

    web = cognito.create_user_pool_client(
        UserPoolId=pool,
        ClientName="web",
        SupportedIdentityProviders=["COGNITO", "Partner"],
        CallbackURLs=["https://tickets.example.com/signed-in"],
        AllowedOAuthFlows=["code"],
        AllowedOAuthScopes=["openid", "orders/write"],
        AllowedOAuthFlowsUserPoolClient=True,
    )["UserPoolClient"]["ClientId"]
    office = cognito.create_user_pool_client(UserPoolId=pool, ClientName="box-office", GenerateSecret=True)
    estate.record("aws_cognito_user_pool_client", "web", f"{pool}/{web}")
    estate.record("aws_cognito_user_pool_client", "box-office", f"{pool}/{office['UserPoolClient']['ClientId']}")

    users = Users(pool, created["Arn"], f"cognito-idp.{estate.region}.amazonaws.com/{pool}", web)
    _identity_pool(estate, users)
    return users


def _pool_settings(estate: Estate, pool: str) -> None:
    cognito = estate.aws("cognito-idp")
    cognito.create_user_pool_domain(
        UserPoolId=pool, Domain=estate.record("aws_cognito_user_pool_domain", "login", "tickets-login")
    )
    cognito.create_resource_server(
        UserPoolId=pool,
        Identifier="orders",
        Name="Orders",
        Scopes=[{"ScopeName": "write", "ScopeDescription": "Place orders"}],
    )
    estate.record("aws_cognito_resource_server", "orders", f"{pool}|orders")
    cognito.create_identity_provider(
        UserPoolId=pool,
        ProviderName="Partner",
        ProviderType="OIDC",
        ProviderDetails={
            "client_id": "tickets",
            "client_secret": "CANARY-partner-secret",
            "oidc_issuer": "https://login.partner.example",
            "authorize_scopes": "openid email",
            "attributes_request_method": "GET",
        },
        AttributeMapping={"email": "email", "username": "sub"},
    )
    estate.record("aws_cognito_identity_provider", "partner", f"{pool}:Partner")
    cognito.create_group(UserPoolId=pool, GroupName="staff", Description="Box office staff", Precedence=5)
    estate.record("aws_cognito_user_group", "staff", f"{pool}/staff")
    cognito.create_group(UserPoolId=pool, GroupName=f"{pool}_Partner")
    estate.left_out["partner's group"] = f"{pool}/{pool}_Partner"

    cognito.set_risk_configuration(
        UserPoolId=estate.record("aws_cognito_risk_configuration", "customers", pool),
        RiskExceptionConfiguration={"BlockedIPRangeList": ["203.0.113.0/24"]},
    )
    cognito.set_ui_customization(UserPoolId=pool, CSS=".label-customizable {font-weight: 400;}")
    estate.record("aws_cognito_user_pool_ui_customization", "customers", f"{pool},ALL")


def _identity_pool(estate: Estate, users: Users) -> None:
    identities = estate.aws("cognito-identity")
    pool = identities.create_identity_pool(
        IdentityPoolName="tickets_visitors",
        AllowUnauthenticatedIdentities=False,
        CognitoIdentityProviders=[{"ProviderName": users.endpoint, "ClientId": users.client}],
    )["IdentityPoolId"]
    estate.record("aws_cognito_identity_pool", "visitors", pool)
    trust = {
        "Effect": "Allow",
        "Action": "sts:AssumeRoleWithWebIdentity",
        "Principal": {"Federated": "cognito-identity.amazonaws.com"},
        "Condition": {"StringEquals": {"cognito-identity.amazonaws.com:aud": pool}},
    }
    role = estate.role_trusting("tickets-visitor", trust)
    identities.set_identity_pool_roles(
        IdentityPoolId=estate.record("aws_cognito_identity_pool_roles_attachment", "visitors", pool),
        Roles={"authenticated": role},
    )
