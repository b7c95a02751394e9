"""An OpenSearch domain in the VPC, and a serverless collection."""

import json

from lab.estates.data.context import Ground, reader
from lab.estates.seed import Estate, allow, pairs, policy


def build(estate: Estate, ground: Ground) -> None:
    estate.aws("opensearch").create_domain(
        DomainName=estate.record("aws_opensearch_domain", "listings", "listings"),
        EngineVersion="OpenSearch_2.17",
        ClusterConfig={
            "InstanceType": "r6g.large.search",
            "InstanceCount": 2,
            "ZoneAwarenessEnabled": True,
            "ZoneAwarenessConfig": {"AvailabilityZoneCount": 2},
        },
        EBSOptions={"EBSEnabled": True, "VolumeType": "gp3", "VolumeSize": 100},
        VPCOptions={"SubnetIds": ground.network.subnets, "SecurityGroupIds": [ground.group]},
        EncryptionAtRestOptions={"Enabled": True, "KmsKeyId": ground.key},
        NodeToNodeEncryptionOptions={"Enabled": True},
        DomainEndpointOptions={"EnforceHTTPS": True, "TLSSecurityPolicy": "Policy-Min-TLS-1-2-2019-07"},
        AccessPolicies=policy(allow("es:ESHttp*", estate.arn("es", "domain/listings/*"), Principal=reader(estate))),
        TagList=pairs({"Team": "catalogue"}),
    )
    serverless = estate.aws("opensearchserverless")
    rules = [{"ResourceType": "collection", "Resource": ["collection/embeddings"]}]
    documents = {
        "encryption": {"Rules": rules, "AWSOwnedKey": False, "KmsARN": ground.key},
        "network": [{"Rules": [{"ResourceType": "collection", "Resource": ["collection/*"]}], "AllowFromPublic": True}],
    }
    for kind, document in documents.items():
        serverless.create_security_policy(name="embeddings", type=kind, policy=json.dumps(document))
        estate.record("aws_opensearchserverless_security_policy", kind, f"embeddings/{kind}")
    created = serverless.create_collection(name="embeddings", type="VECTORSEARCH", standbyReplicas="DISABLED", tags=[])
    estate.record("aws_opensearchserverless_collection", "embeddings", created["createCollectionDetail"]["id"])
