aws_servicecatalog_portfolio:
  list: {call: servicecatalog:ListPortfolios, items: PortfolioDetails}
  id: "{Id}"
  reads: [servicecatalog:DescribePortfolio]
  arn: "{ARN}"
  skip:
    - {when: ProviderName == 'AWS Control Tower', because: Control Tower owns it}
  cloudformation:
    type: AWS::ServiceCatalog::Portfolio
    name: DisplayName
    details:
      - {as: Tags, call: servicecatalog:DescribePortfolio, with: {Id: "{Id}"}, items: Tags}
    code: {identifiers: [id]}
  code: {file: organization, words: [portfolio], identifiers: [id]}
