"""The shop's DNS, CDN and alarm."""

from lab.estates.seed import counted
from lab.estates.shop.context import DOMAIN, PREFIX, Shop, named


def edge(shop: Shop) -> None:
    zone = shop.zone("main", DOMAIN, CallerReference=PREFIX, HostedZoneConfig={"Comment": f"{PREFIX} public zone"})
    alias = {
        "HostedZoneId": shop.alb["CanonicalHostedZoneId"],
        "DNSName": shop.alb["DNSName"],
        "EvaluateTargetHealth": True,
    }
    shop.add_records(zone, {"Name": f"app.{DOMAIN}", "Type": "A", "AliasTarget": alias})
    shop.record("aws_route53_record", "app", f"{zone}_app.{DOMAIN}_A")

    origin = {
        "Id": "alb",
        "DomainName": shop.alb["DNSName"],
        "CustomHeaders": counted({"HeaderName": "X-Origin-Secret", "HeaderValue": "CANARY-cdn-header"}),
        "CustomOriginConfig": {
            "HTTPPort": 80,
            "HTTPSPort": 443,
            "OriginProtocolPolicy": "https-only",
            "OriginSslProtocols": counted("TLSv1.2"),
            "OriginReadTimeout": 30,
            "OriginKeepaliveTimeout": 5,
        },
    }
    methods = counted("GET", "HEAD")
    created = shop.aws("cloudfront").create_distribution(
        DistributionConfig={
            "CallerReference": PREFIX,
            "Comment": f"{PREFIX} CDN",
            "Enabled": True,
            "PriceClass": "PriceClass_200",
            "HttpVersion": "http2",
            "Origins": counted(origin),
            "DefaultCacheBehavior": {
                "TargetOriginId": "alb",
                "ViewerProtocolPolicy": "redirect-to-https",
                "MinTTL": 0,
                "AllowedMethods": {**methods, "CachedMethods": methods},
                "ForwardedValues": {"QueryString": True, "Cookies": {"Forward": "none"}},
            },
            "ViewerCertificate": {"CloudFrontDefaultCertificate": True},
            "Restrictions": {"GeoRestriction": {"RestrictionType": "none", "Quantity": 0}},
        }
    )
    shop.record("aws_cloudfront_distribution", "web", created["Distribution"]["Id"])


def monitoring(shop: Shop) -> None:
    shop.aws("cloudwatch").put_metric_alarm(
        AlarmName=shop.record("aws_cloudwatch_metric_alarm", "alb-5xx", named("alb-5xx")),
        AlarmDescription="5xx エラーが多すぎます",
        Namespace="AWS/ApplicationELB",
        MetricName="HTTPCode_ELB_5XX_Count",
        Statistic="Sum",
        Period=60,
        EvaluationPeriods=3,
        DatapointsToAlarm=2,
        Threshold=10,
        ComparisonOperator="GreaterThanThreshold",
        TreatMissingData="notBreaching",
        Dimensions=[{"Name": "LoadBalancer", "Value": shop.alb["LoadBalancerArn"].split("loadbalancer/")[1]}],
        AlarmActions=[shop.topic_arn],
    )
