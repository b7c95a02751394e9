"""The shop's DNS, CDN and alarm."""

from lab.estates.shop.context import DOMAIN, PREFIX, Shop, named


def edge(shop: Shop) -> None:
    route53 = shop.aws("route53")
    created = route53.create_hosted_zone(
        Name=DOMAIN, CallerReference=PREFIX, HostedZoneConfig={"Comment": f"{PREFIX} public zone"}
    )
    zone = shop.record("aws_route53_zone", "main", created["HostedZone"]["Id"].rsplit("/", 1)[-1])
    route53.change_resource_record_sets(
        HostedZoneId=zone,
        ChangeBatch={
            "Changes": [
                {
                    "Action": "CREATE",
                    "ResourceRecordSet": {
                        "Name": f"app.{DOMAIN}",
                        "Type": "A",
                        "AliasTarget": {
                            "HostedZoneId": shop.alb["CanonicalHostedZoneId"],
                            "DNSName": shop.alb["DNSName"],
                            "EvaluateTargetHealth": True,
                        },
                    },
                }
            ]
        },
    )
    shop.record("aws_route53_record", "app", f"{zone}_app.{DOMAIN}_A")

    methods = {"Quantity": 2, "Items": ["GET", "HEAD"]}
    created = shop.aws("cloudfront").create_distribution(
        DistributionConfig={
            "CallerReference": PREFIX,
            "Comment": f"{PREFIX} CDN",
            "Enabled": True,
            "PriceClass": "PriceClass_200",
            "HttpVersion": "http2",
            "Origins": {
                "Quantity": 1,
                "Items": [
                    {
                        "Id": "alb",
                        "DomainName": shop.alb["DNSName"],
                        "CustomHeaders": {
                            "Quantity": 1,
                            "Items": [{"HeaderName": "X-Origin-Secret", "HeaderValue": "CANARY-cdn-header"}],
                        },
                        "CustomOriginConfig": {
                            "HTTPPort": 80,
                            "HTTPSPort": 443,
                            "OriginProtocolPolicy": "https-only",
                            "OriginSslProtocols": {"Quantity": 1, "Items": ["TLSv1.2"]},
                            "OriginReadTimeout": 30,
                            "OriginKeepaliveTimeout": 5,
                        },
                    }
                ],
            },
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
