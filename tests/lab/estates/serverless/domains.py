"""How the APIs are reached and what they can reach: a custom domain and a VPC link in each version of API Gateway."""

from lab.estates.seed import Estate


def build(estate: Estate, rest_api: str, http_api: str) -> None:
    first, second = estate.aws("apigateway"), estate.aws("apigatewayv2")
    certificate = estate.certificate("tickets", "*.tickets.example.com")

    shop = estate.record("aws_api_gateway_domain_name", "shop", "shop.tickets.example.com")
    first.create_domain_name(
        domainName=shop,
        regionalCertificateArn=certificate,
        endpointConfiguration={"types": ["REGIONAL"]},
        securityPolicy="TLS_1_0",
    )
    first.create_base_path_mapping(domainName=shop, basePath="sales", restApiId=rest_api, stage="v1")
    estate.record("aws_api_gateway_base_path_mapping", "sales", f"{shop}/sales")

    shows = estate.record("aws_apigatewayv2_domain_name", "shows", "shows.tickets.example.com")
    endpoint = {"CertificateArn": certificate, "EndpointType": "REGIONAL", "SecurityPolicy": "TLS_1_2"}
    second.create_domain_name(DomainName=shows, DomainNameConfigurations=[endpoint])
    mapping = second.create_api_mapping(DomainName=shows, ApiId=http_api, Stage="$default", ApiMappingKey="v2")
    estate.record("aws_apigatewayv2_api_mapping", "shows", f"{mapping['ApiMappingId']}/{shows}")
    _links(estate)


def _links(estate: Estate) -> None:
    network = estate.network("tickets", "10.40")
    group = estate.security_group("tickets-link", network.vpc)
    link = estate.aws("apigatewayv2").create_vpc_link(
        Name="tickets-venues", SubnetIds=network.subnets, SecurityGroupIds=[group]
    )
    estate.record("aws_apigatewayv2_vpc_link", "venues", link["VpcLinkId"])
    (balancer,) = estate.aws("elbv2").create_load_balancer(
        Name="tickets-printing", Type="network", Scheme="internal", Subnets=network.subnets
    )["LoadBalancers"]
    target = estate.record("aws_lb", "printing", balancer["LoadBalancerArn"])
    link = estate.aws("apigateway").create_vpc_link(name="tickets-printing", targetArns=[target])
    estate.record("aws_api_gateway_vpc_link", "printing", link["id"])
