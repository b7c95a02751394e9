version: 2
service: servicecatalog
file: organization

aws_servicecatalog_portfolio:
  list: ListPortfolios
  arn: "{ARN}"
  skip: {when: ProviderName == 'AWS Control Tower', because: Control Tower owns it}
  cloudformation:
    name: DisplayName
    details: {as: Tags, call: DescribePortfolio, items: Tags}
    code: {identifiers: [id]}
  code: {words: [portfolio], identifiers: [id]}
