"""CloudFront's policies and identities, a health check, an API's documentation, and an identity provider."""

import json

from lab import Json
from lab.estates.canned.replies import ONCE, answer, uuid
from lab.estates.seed import Estate, pairs

PAGE: Json = {"MaxItems": 100, "Quantity": 1}


def build(estate: Estate) -> None:
    _cloudfront(estate)
    _health_check(estate)
    _documentation(estate)
    # IAM answers without the scheme.
    host = "token.actions.githubusercontent.com"
    own = estate.record("aws_iam_openid_connect_provider", "github", estate.arn("iam", f"oidc-provider/{host}", ""))
    answer(estate, "iam:ListOpenIDConnectProviders", OpenIDConnectProviderList=[{"Arn": own}])
    trusted = {"ClientIDList": ["sts.amazonaws.com"], "ThumbprintList": ["6938fd4d98bab03faadb97b34396831e3780aea1"]}
    answer(estate, "iam:GetOpenIDConnectProvider", Url=host, CreateDate=ONCE, **trusted)


def _cloudfront(estate: Estate) -> None:
    key = {
        "EnableAcceptEncodingGzip": True,
        "EnableAcceptEncodingBrotli": False,
        "HeadersConfig": {"HeaderBehavior": "whitelist", "Headers": {"Quantity": 1, "Items": ["Accept-Language"]}},
        "CookiesConfig": {"CookieBehavior": "none"},
        "QueryStringsConfig": {"QueryStringBehavior": "all"},
    }
    config = {"Name": "by-language", "Comment": "One copy per language", "MinTTL": 1, "DefaultTTL": 600, "MaxTTL": 3600}
    cache = {
        "Id": estate.record("aws_cloudfront_cache_policy", "by-language", uuid(0xCAC4E)),
        "LastModifiedTime": ONCE,
        "CachePolicyConfig": config | {"ParametersInCacheKeyAndForwardedToOrigin": key},
    }
    listed = PAGE | {"Items": [{"Type": "custom", "CachePolicy": cache}]}
    answer(estate, "cloudfront:ListCachePolicies", CachePolicyList=listed)
    answer(estate, "cloudfront:GetCachePolicy", CachePolicy=cache, ETag="E23ZP02F085DFQ")

    identity = {
        "Id": estate.record("aws_cloudfront_origin_access_identity", "assets", "E74FTE3AJFJ256A"),
        "S3CanonicalUserId": "cd13868f" * 12,
    }
    listed = PAGE | {"Marker": "", "IsTruncated": False, "Items": [identity | {"Comment": "assets"}]}
    answer(estate, "cloudfront:ListCloudFrontOriginAccessIdentities", CloudFrontOriginAccessIdentityList=listed)
    whole = identity | {"CloudFrontOriginAccessIdentityConfig": {"CallerReference": "1741080600", "Comment": "assets"}}
    answer(estate, "cloudfront:GetCloudFrontOriginAccessIdentity", CloudFrontOriginAccessIdentity=whole, ETag="E2QWR")


def _health_check(estate: Estate) -> None:
    target = {"Type": "HTTPS", "FullyQualifiedDomainName": "shop.example.com", "Port": 443, "ResourcePath": "/health"}
    switches = {"MeasureLatency": False, "Inverted": False, "Disabled": False, "EnableSNI": True}
    check = {
        "Id": estate.record("aws_route53_health_check", "shop", uuid(0x4EA174)),
        "CallerReference": uuid(1),
        "HealthCheckConfig": target | switches | {"RequestInterval": 30, "FailureThreshold": 5},
        "HealthCheckVersion": 1,
    }
    answer(estate, "route53:ListHealthChecks", HealthChecks=[check], IsTruncated=False, MaxItems="100")
    answer(estate, "route53:GetHealthCheck", HealthCheck=check)
    tags = {"ResourceType": "healthcheck", "ResourceId": check["Id"], "Tags": pairs({"Name": "shop"})}
    answer(estate, "route53:ListTagsForResource", "healthcheck", ResourceTagSet=tags)


def _documentation(estate: Estate) -> None:
    created = estate.aws("apigateway").create_rest_api(name="orders", endpointConfiguration={"types": ["REGIONAL"]})
    api = estate.record("aws_api_gateway_rest_api", "orders", created["id"])
    part = {"id": "k3n9qx", "location": {"type": "API"}, "properties": json.dumps({"description": "Takes orders"})}
    answer(estate, "apigateway:GetDocumentationParts", items=[part])
    answer(estate, "apigateway:GetDocumentationPart", **part)
    estate.record("aws_api_gateway_documentation_part", "api", f"{api}/k3n9qx")
