"""The lake's catalogue, the Glue workflow that fills it, and Athena on top."""

import json

from lab import Json
from lab.estates.data.context import Ground, lake_role, reader
from lab.estates.seed import Estate, allow, pairs, policy

PARQUET = "org.apache.hadoop.hive.ql.io.parquet"


def build(estate: Estate, ground: Ground) -> None:
    _catalogue(estate, ground)
    _schemas(estate)
    _nightly(estate, ground)
    _athena(estate, ground)
    _governance(estate, ground)


def _table(name: str, location: str, **parameters: str) -> Json:
    return {
        "Name": name,
        "TableType": "EXTERNAL_TABLE",
        "Parameters": {"classification": "parquet", **parameters},
        "PartitionKeys": [{"Name": "day", "Type": "string"}],
        "StorageDescriptor": {
            "Location": location,
            "Columns": pairs({"visitor": "string", "page": "string"}, "Name", "Type"),
            "InputFormat": f"{PARQUET}.MapredParquetInputFormat",
            "OutputFormat": f"{PARQUET}.MapredParquetOutputFormat",
            "SerdeInfo": {"SerializationLibrary": f"{PARQUET}.serde.ParquetHiveSerDe"},
        },
    }


def _catalogue(estate: Estate, ground: Ground) -> None:
    glue, account, lake = estate.aws("glue"), estate.account.id, f"s3://{ground.bucket}"
    glue.create_database(DatabaseInput={"Name": "events", "Description": "Raw events", "LocationUri": f"{lake}/events"})
    estate.record("aws_glue_catalog_database", "events", f"{account}:events")
    glue.create_table(DatabaseName="events", TableInput=_table("clicks", f"{lake}/events/clicks/"))
    estate.record("aws_glue_catalog_table", "clicks", f"{account}:events:clicks")
    crawled = _table("exports", f"{lake}/events/exports/", UPDATED_BY_CRAWLER="exports")
    glue.create_table(DatabaseName="events", TableInput=crawled)
    estate.left_out["crawled table"] = f"{account}:events:exports"
    glue.create_database(DatabaseInput={"Name": "default"})
    estate.left_out["default database"] = f"{account}:default"

    encryption = {
        "EncryptionAtRest": {"CatalogEncryptionMode": "SSE-KMS", "SseAwsKmsKeyId": ground.key},
        "ConnectionPasswordEncryption": {"ReturnConnectionPasswordEncrypted": False},
    }
    glue.put_data_catalog_encryption_settings(DataCatalogEncryptionSettings=encryption)
    estate.record("aws_glue_data_catalog_encryption_settings", "catalog", account)
    reads = allow("glue:GetTable", estate.arn("glue", "catalog"), Principal=reader(estate))
    glue.put_resource_policy(PolicyInJson=policy(reads))
    estate.record("aws_glue_resource_policy", "catalog", estate.region)


def _schemas(estate: Estate) -> None:
    glue = estate.aws("glue")
    registry = glue.create_registry(RegistryName="contracts", Description="What producers send")["RegistryArn"]
    record = {"type": "record", "name": "Click", "fields": [{"name": "page", "type": "string"}]}
    schema = glue.create_schema(
        RegistryId={"RegistryArn": estate.record("aws_glue_registry", "contracts", registry)},
        SchemaName="click",
        DataFormat="AVRO",
        Compatibility="BACKWARD",
        SchemaDefinition=json.dumps(record),
    )
    estate.record("aws_glue_schema", "click", schema["SchemaArn"])


def _nightly(estate: Estate, ground: Ground) -> None:
    glue, lake = estate.aws("glue"), f"s3://{ground.bucket}"
    role = lake_role(estate, ground, "lake-etl", "glue")
    glue.create_security_configuration(
        Name=estate.record("aws_glue_security_configuration", "encrypted", "encrypted"),
        EncryptionConfiguration={
            "S3Encryption": [{"S3EncryptionMode": "SSE-KMS", "KmsKeyArn": ground.key}],
            "CloudWatchEncryption": {"CloudWatchEncryptionMode": "DISABLED"},
            "JobBookmarksEncryption": {"JobBookmarksEncryptionMode": "DISABLED"},
        },
    )
    login = {"JDBC_CONNECTION_URL": "jdbc:mysql://erp.example.com/erp", "USERNAME": "etl", "PASSWORD": "CANARY-erp"}
    place = {"SubnetId": ground.network.subnets[0], "SecurityGroupIdList": [ground.group]}
    glue.create_connection(
        ConnectionInput={
            "Name": "erp",
            "ConnectionType": "JDBC",
            "ConnectionProperties": login,
            "PhysicalConnectionRequirements": place,
        }
    )
    estate.record("aws_glue_connection", "erp", f"{estate.account.id}:erp")
    glue.create_job(
        Name=estate.record("aws_glue_job", "export", "export-erp"),
        Role=role,
        GlueVersion="5.0",
        Command={"Name": "glueetl", "ScriptLocation": f"{lake}/scripts/export.py", "PythonVersion": "3"},
        DefaultArguments={"--TempDir": f"{lake}/tmp/", "--job-bookmark-option": "job-bookmark-enable"},
        Connections={"Connections": ["erp"]},
        SecurityConfiguration="encrypted",
        ExecutionProperty={"MaxConcurrentRuns": 1},
        WorkerType="G.1X",
        NumberOfWorkers=4,
        Timeout=90,
        Tags={"Team": "insight"},
    )
    glue.create_crawler(
        Name=estate.record("aws_glue_crawler", "exports", "exports"),
        Role="lake-etl",
        DatabaseName="events",
        Targets={"S3Targets": [{"Path": f"{lake}/events/exports/", "Exclusions": ["**.tmp"]}]},
        SchemaChangePolicy={"UpdateBehavior": "UPDATE_IN_DATABASE", "DeleteBehavior": "LOG"},
    )
    glue.create_workflow(Name=estate.record("aws_glue_workflow", "nightly", "nightly"), MaxConcurrentRuns=1)
    started = {"WorkflowName": "nightly", "StartOnCreation": True}
    glue.create_trigger(
        **started,
        Name=estate.record("aws_glue_trigger", "midnight", "midnight"),
        Type="SCHEDULED",
        Schedule="cron(0 15 * * ? *)",
        Actions=[{"JobName": "export-erp"}],
    )
    glue.create_trigger(
        **started,
        Name=estate.record("aws_glue_trigger", "exported", "exported"),
        Type="CONDITIONAL",
        Predicate={
            "Logical": "AND",
            "Conditions": [{"LogicalOperator": "EQUALS", "JobName": "export-erp", "State": "SUCCEEDED"}],
        },
        Actions=[{"CrawlerName": "exports"}],
    )


def _athena(estate: Estate, ground: Ground) -> None:
    athena = estate.aws("athena")
    results = {
        "OutputLocation": f"s3://{ground.bucket}/results/",
        "EncryptionConfiguration": {"EncryptionOption": "SSE_KMS", "KmsKey": ground.key},
    }
    athena.create_work_group(
        Name=estate.record("aws_athena_workgroup", "analysts", "analysts"),
        Description="Ad hoc queries",
        Configuration={"ResultConfiguration": results, "BytesScannedCutoffPerQuery": 10**9},
        Tags=pairs({"Team": "insight"}),
    )
    estate.left_out["primary workgroup"] = "primary"
    query = "SELECT page, count(*)\nFROM clicks\nGROUP BY page\n"
    saved = athena.create_named_query(Name="top-pages", Database="events", WorkGroup="analysts", QueryString=query)
    estate.record("aws_athena_named_query", "top-pages", saved["NamedQueryId"])
    statement = "SELECT * FROM clicks WHERE visitor = ?"
    athena.create_prepared_statement(StatementName="visits", WorkGroup="analysts", QueryStatement=statement)
    estate.record("aws_athena_prepared_statement", "visits", "analysts/visits")
    athena.create_data_catalog(
        Name=estate.record("aws_athena_data_catalog", "partner", "partner"),
        Type="GLUE",
        Description="A partner's tables",
        Parameters={"catalog-id": "999988887777"},
        Tags=pairs({"Team": "insight"}),
    )


def _governance(estate: Estate, ground: Ground) -> None:
    lakeformation = estate.aws("lakeformation")
    lakeformation.create_lf_tag(TagKey="sensitivity", TagValues=["personal", "public"])
    estate.record("aws_lakeformation_lf_tag", "sensitivity", f"{estate.account.id}:sensitivity")
    admins = [{"DataLakePrincipalIdentifier": lake_role(estate, ground, "lake-admin", "lakeformation")}]
    lakeformation.put_data_lake_settings(DataLakeSettings={"DataLakeAdmins": admins})
    estate.record("aws_lakeformation_data_lake_settings", "lake", estate.account.id)
