"""The distribution, with a function that redirects and keys for signed links."""

from lab import Json
from lab.estates.seed import Estate, counted
from lab.estates.website.names import ASSETS

CACHING_OPTIMIZED = "658327ea-f89d-4fab-a63d-7e88639e58f6"  # AWS's own policy
REDIRECT = """function handler(event) {
  const request = event.request;
  request.uri = request.uri.endsWith('/') ? `${request.uri}index.html` : request.uri;
  return request;
}
"""
PUBLIC_KEY = """-----BEGIN PUBLIC KEY-----
MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEbm90IGEgcmVhbCBrZXksIG9ubHkg
dGV4dCBvZiB0aGUgcmlnaHQgc2hhcGUgZm9yIHRoZSBlbXVsYXRvcg==
-----END PUBLIC KEY-----
"""


def build(estate: Estate) -> Json:
    """Returns the distribution."""
    cloudfront = estate.aws("cloudfront")
    access = cloudfront.create_origin_access_control(
        OriginAccessControlConfig={
            "Name": "assets",
            "Description": "Reads the site's files",
            "SigningProtocol": "sigv4",
            "SigningBehavior": "always",
            "OriginAccessControlOriginType": "s3",
        }
    )["OriginAccessControl"]["Id"]
    origin = {
        "Id": "assets",
        "DomainName": f"{ASSETS}.s3.{estate.region}.amazonaws.com",
        "OriginAccessControlId": estate.record("aws_cloudfront_origin_access_control", "assets", access),
        "S3OriginConfig": {"OriginAccessIdentity": ""},
    }
    methods = counted("GET", "HEAD")
    distribution: Json = cloudfront.create_distribution(
        DistributionConfig={
            "CallerReference": "site",
            "Comment": "site",
            "Enabled": True,
            "DefaultRootObject": "index.html",
            "Origins": counted(origin),
            "DefaultCacheBehavior": {
                "TargetOriginId": "assets",
                "ViewerProtocolPolicy": "redirect-to-https",
                "CachePolicyId": CACHING_OPTIMIZED,
                "AllowedMethods": {**methods, "CachedMethods": methods},
                "TrustedKeyGroups": {"Enabled": True, **counted(_key_group(estate))},
                "FunctionAssociations": counted({"FunctionARN": _function(estate), "EventType": "viewer-request"}),
            },
            "ViewerCertificate": {"CloudFrontDefaultCertificate": True},
            "Restrictions": {"GeoRestriction": {"RestrictionType": "none", "Quantity": 0}},
        }
    )["Distribution"]
    estate.record("aws_cloudfront_distribution", "site", distribution["Id"])
    cloudfront.create_monitoring_subscription(
        DistributionId=estate.record("aws_cloudfront_monitoring_subscription", "site", distribution["Id"]),
        MonitoringSubscription={"RealtimeMetricsSubscriptionConfig": {"RealtimeMetricsSubscriptionStatus": "Enabled"}},
    )
    return distribution


def _function(estate: Estate) -> str:
    cloudfront = estate.aws("cloudfront")
    store = cloudfront.create_key_value_store(
        Name=estate.record("aws_cloudfront_key_value_store", "redirects", "redirects"), Comment="Old addresses"
    )["KeyValueStore"]
    settings = {"Comment": "Finds the index page", "Runtime": "cloudfront-js-2.0"}
    cloudfront.create_function(
        Name=estate.record("aws_cloudfront_function", "draft", "draft"),
        FunctionConfig={**settings, "Comment": "Not published yet"},
        FunctionCode=REDIRECT.encode(),
    )
    created = cloudfront.create_function(
        Name=estate.record("aws_cloudfront_function", "index", "index"),
        FunctionConfig={**settings, "KeyValueStoreAssociations": counted({"KeyValueStoreARN": store["ARN"]})},
        FunctionCode=REDIRECT.encode(),
    )
    cloudfront.publish_function(Name="index", IfMatch=created["ETag"])
    return str(created["FunctionSummary"]["FunctionMetadata"]["FunctionARN"])


def _key_group(estate: Estate) -> str:
    cloudfront = estate.aws("cloudfront")
    key = cloudfront.create_public_key(
        PublicKeyConfig={"CallerReference": "links", "Name": "signed-links", "EncodedKey": PUBLIC_KEY}
    )["PublicKey"]["Id"]
    group = cloudfront.create_key_group(
        KeyGroupConfig={"Name": "members", "Items": [estate.record("aws_cloudfront_public_key", "links", key)]}
    )
    return estate.record("aws_cloudfront_key_group", "members", group["KeyGroup"]["Id"])
