"""The site's buckets, the reports on them, their access points, and tables of page views."""

from lab.estates.seed import Estate, Network, allow, pairs, policy
from lab.estates.website.names import ASSETS, INBOX, LOGS, PARTNER, TAGS, UPLOADS, bucket_arn

BLOCKED = dict.fromkeys(["BlockPublicAcls", "IgnorePublicAcls", "BlockPublicPolicy", "RestrictPublicBuckets"], True)


def build(estate: Estate, network: Network) -> None:
    for bucket in (ASSETS, LOGS, UPLOADS, INBOX):
        estate.bucket(bucket)
    _reports(estate)
    _account_settings(estate)
    _access_points(estate, network)
    _tables(estate)


def _reports(estate: Estate) -> None:
    s3, logs = estate.aws("s3"), {"Bucket": bucket_arn(LOGS), "Format": "CSV"}
    export = {"OutputSchemaVersion": "V_1", "Destination": {"S3BucketDestination": {**logs, "Prefix": "analytics"}}}
    s3.put_bucket_analytics_configuration(
        Bucket=ASSETS,
        Id="images",
        AnalyticsConfiguration={
            "Id": "images",
            "Filter": {"Prefix": "images/"},
            "StorageClassAnalysis": {"DataExport": export},
        },
    )
    estate.record("aws_s3_bucket_analytics_configuration", "images", f"{ASSETS}:images")
    s3.put_bucket_inventory_configuration(
        Bucket=ASSETS,
        Id="weekly",
        InventoryConfiguration={
            "Id": "weekly",
            "IsEnabled": True,
            "IncludedObjectVersions": "Current",
            "Schedule": {"Frequency": "Weekly"},
            "OptionalFields": ["Size", "StorageClass"],
            "Destination": {"S3BucketDestination": {**logs, "Prefix": "inventory"}},
        },
    )
    estate.record("aws_s3_bucket_inventory", "weekly", f"{ASSETS}:weekly")
    videos = {"Filter": {"And": {"Prefix": "videos/", "Tags": pairs({"public": "yes"})}}}
    for name, scope in {"everything": {}, "videos": videos}.items():
        s3.put_bucket_metrics_configuration(Bucket=ASSETS, Id=name, MetricsConfiguration={"Id": name, **scope})
        estate.record("aws_s3_bucket_metric", name, f"{ASSETS}:{name}")
    s3.put_bucket_intelligent_tiering_configuration(
        Bucket=UPLOADS,
        Id="archive",
        IntelligentTieringConfiguration={
            "Id": "archive",
            "Status": "Enabled",
            "Filter": {"Prefix": "done/"},
            "Tierings": [{"Days": 180, "AccessTier": "DEEP_ARCHIVE_ACCESS"}],
        },
    )
    estate.record("aws_s3_bucket_intelligent_tiering_configuration", "archive", f"{UPLOADS}:archive")


def _account_settings(estate: Estate) -> None:
    control, account = estate.aws("s3control"), estate.account.id
    control.put_public_access_block(
        AccountId=account, PublicAccessBlockConfiguration={**BLOCKED, "RestrictPublicBuckets": False}
    )
    estate.record("aws_s3_account_public_access_block", "account", account)
    active = {"ActivityMetrics": {"IsEnabled": True}}
    scopes = {"site": {"Include": {"Buckets": [bucket_arn(ASSETS)]}}, "default-account-dashboard": {}}
    for name, scope in scopes.items():
        settings = {"Id": name, "IsEnabled": True, "AccountLevel": {**active, "BucketLevel": active}, **scope}
        control.put_storage_lens_configuration(
            AccountId=account, ConfigId=name, StorageLensConfiguration=settings, Tags=pairs(TAGS)
        )
    estate.record("aws_s3control_storage_lens_configuration", "site", f"{account}:site")
    estate.left_out["default dashboard"] = f"{account}:default-account-dashboard"


def _access_points(estate: Estate, network: Network) -> None:
    control, account = estate.aws("s3control"), estate.account.id
    control.create_access_point(
        AccountId=account, Name="editors", Bucket=UPLOADS, VpcConfiguration={"VpcId": network.vpc}
    )
    estate.record("aws_s3_access_point", "editors", f"{account}:editors")
    arn = estate.record("aws_s3control_access_point_policy", "editors", estate.arn("s3", "accesspoint/editors"))
    reading = allow("s3:GetObject", f"{arn}/object/*", Principal={"AWS": PARTNER})
    control.put_access_point_policy(AccountId=account, Name="editors", Policy=policy(reading))

    control = estate.aws("s3control", "us-west-2")
    control.create_multi_region_access_point(
        AccountId=account, Details={"Name": "downloads", "Regions": [{"Bucket": ASSETS}], "PublicAccessBlock": BLOCKED}
    )
    name = estate.record("aws_s3control_multi_region_access_point", "downloads", f"{account}:downloads")
    alias = control.get_multi_region_access_point(AccountId=account, Name="downloads")["AccessPoint"]["Alias"]
    reading = allow("s3:GetObject", f"arn:aws:s3::{account}:accesspoint/{alias}/object/*", Principal={"AWS": PARTNER})
    control.put_multi_region_access_point_policy(
        AccountId=account, Details={"Name": "downloads", "Policy": policy(reading)}
    )
    estate.record("aws_s3control_multi_region_access_point_policy", "downloads", name)


def _tables(estate: Estate) -> None:
    tables = estate.aws("s3tables")
    bucket = estate.record("aws_s3tables_table_bucket", "traffic", tables.create_table_bucket(name="traffic")["arn"])
    tables.create_namespace(tableBucketARN=bucket, namespace=["visits"])
    estate.record("aws_s3tables_namespace", "visits", f"{bucket};visits")
    place = {"tableBucketARN": bucket, "namespace": "visits", "name": "page_views"}
    table = tables.create_table(**place, format="ICEBERG")["tableARN"]
    name = estate.record("aws_s3tables_table", "page_views", f"{bucket};visits;page_views")
    partner = {"Principal": {"AWS": PARTNER}}
    tables.put_table_bucket_policy(
        tableBucketARN=bucket, resourcePolicy=policy(allow("s3tables:ListTables", bucket, **partner))
    )
    estate.record("aws_s3tables_table_bucket_policy", "traffic", bucket)
    tables.put_table_policy(**place, resourcePolicy=policy(allow("s3tables:GetTableData", table, **partner)))
    estate.record("aws_s3tables_table_policy", "page_views", name)
