"""A bucket with every companion resource, beside one with none."""

from lab.estates.seed import Estate, allow, principal


def build(estate: Estate) -> None:
    s3 = estate.aws("s3")
    estate.bucket("acme-plain")
    logs, site = estate.bucket("acme-logs"), estate.bucket("acme-site")

    key = estate.key("site", "Site content", KeyUsage="ENCRYPT_DECRYPT", KeySpec="SYMMETRIC_DEFAULT")
    encryption = {"SSEAlgorithm": "aws:kms", "KMSMasterKeyID": key}
    s3.put_bucket_encryption(
        Bucket=site,
        ServerSideEncryptionConfiguration={
            "Rules": [{"ApplyServerSideEncryptionByDefault": encryption, "BucketKeyEnabled": True}]
        },
    )

    cors = {"AllowedMethods": ["GET", "HEAD"], "AllowedOrigins": ["https://example.com"], "MaxAgeSeconds": 600}
    s3.put_bucket_cors(Bucket=site, CORSConfiguration={"CORSRules": [cors]})

    delivery = allow("s3:PutObject", f"arn:aws:s3:::{logs}/*", Principal=principal("logging.s3"))
    estate.bucket_policy(logs, logs, delivery)
    tls_only = {"Effect": "Deny", "Principal": "*", "Condition": {"Bool": {"aws:SecureTransport": "false"}}}
    estate.bucket_policy(site, site, allow("s3:GetObject", f"arn:aws:s3:::{site}/*") | tls_only)
    s3.put_bucket_logging(
        Bucket=site, BucketLoggingStatus={"LoggingEnabled": {"TargetBucket": logs, "TargetPrefix": "site/"}}
    )

    s3.put_bucket_website(
        Bucket=site,
        WebsiteConfiguration={
            "IndexDocument": {"Suffix": "index.html"},
            "ErrorDocument": {"Key": "404.html"},
            "RoutingRules": [{"Condition": {"KeyPrefixEquals": "old/"}, "Redirect": {"ReplaceKeyPrefixWith": "new/"}}],
        },
    )

    images = {"Key": {"FilterRules": [{"Name": "suffix", "Value": ".png"}]}}
    uploads = {"Id": "uploads", "TopicArn": estate.topic("uploads"), "Events": ["s3:ObjectCreated:*"], "Filter": images}
    s3.put_bucket_notification_configuration(Bucket=site, NotificationConfiguration={"TopicConfigurations": [uploads]})

    s3.put_bucket_ownership_controls(
        Bucket=site, OwnershipControls={"Rules": [{"ObjectOwnership": "BucketOwnerPreferred"}]}
    )
    s3.put_public_access_block(
        Bucket=site,
        PublicAccessBlockConfiguration={
            "BlockPublicAcls": True,
            "IgnorePublicAcls": True,
            "BlockPublicPolicy": False,
            "RestrictPublicBuckets": False,
        },
    )

    for companion in (
        "server_side_encryption_configuration",
        "cors_configuration",
        "logging",
        "website_configuration",
        "notification",
        "ownership_controls",
        "public_access_block",
    ):
        estate.record(f"aws_s3_bucket_{companion}", site, site)
