version: 2
service: servicecatalog
file: organization

aws_servicecatalog_portfolio:
  list: {call: ListPortfolios, items: PortfolioDetails}
  id: "{Id}"
  reads: [DescribePortfolio]
  arn: "{ARN}"
  skip: {when: ProviderName == 'AWS Control Tower', because: Control Tower owns it}
  cloudformation:
    type: AWS::ServiceCatalog::Portfolio
    name: DisplayName
    details: {as: Tags, call: DescribePortfolio, with: {Id: "{Id}"}, items: Tags}
    code: {identifiers: [id]}
  code: {words: [portfolio], identifiers: [id]}
