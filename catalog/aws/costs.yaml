aws_budgets_budget:
  global: true
  list:
    call: budgets:DescribeBudgets
    with: {AccountId: "{_account}", ShowFilterExpression: true}
    items: Budgets
    absent: [NotFoundException]
    disabled: ["AccessDeniedException: *linked account*"]
  id: "{_account}:{BudgetName}"
  reads: [budgets:DescribeBudget, budgets:DescribeNotificationsForBudget, budgets:DescribeSubscribersForNotification, budgets:ListTagsForResource]
  cloudformation:
    type: AWS::Budgets::Budget
    details:
      - {as: Tags, call: budgets:ListTagsForResource, with: {ResourceARN: "arn:{_partition}:budgets::{_account}:budget/{BudgetName}"}, items: ResourceTags}
      - as: _Notifications
        call: budgets:DescribeNotificationsForBudget
        with: {AccountId: "{_account}", BudgetName: "{BudgetName}"}
        items: Notifications
        absent: [NotFoundException]
    under: Budget
    ref: "{BudgetName}"
    settings:
      - ignore: [Budget.AutoAdjustData.HistoricalOptions.LookBackAvailablePeriods, Budget.CalculatedSpend, Budget.HealthStatus, Budget.SpendSummary]
      - {when: _Notifications, note: "its notifications are left out, because CloudFormation can set them only by replacing the budget"}
    code: {label: ["{Budget.BudgetName}"]}
  settings:
    - defaults: {account_id: "{_account}"}
    - {when: AutoAdjustData || PlannedBudgetLimits, assigned: [limit_amount, limit_unit]}
  code: {file: organization, words: [budget], first: [name, budget_type, time_unit, limit_amount, limit_unit]}

aws_ce_anomaly_monitor:
  global: true
  list:
    call: ce:GetAnomalyMonitors
    items: AnomalyMonitors
    disabled: &no_cost_explorer ["AccessDeniedException: *not enabled for cost explorer*", "AccessDeniedException: *inked account*"]
  id: "{MonitorArn}"
  reads: [ce:GetAnomalyMonitors, ce:ListTagsForResource]
  skip:
    - {when: MonitorName == 'Default-Services-Monitor', because: AWS's default monitor}
  cloudformation:
    type: AWS::CE::AnomalyMonitor
    name: MonitorName
    details:
      - {as: Tags, call: ce:ListTagsForResource, with: {ResourceArn: "{MonitorArn}"}, items: ResourceTags}
    settings:
      - set: {MonitorSpecification: MonitorSpecification && to_string(MonitorSpecification)}
  code: {file: organization, words: [monitor]}

aws_ce_anomaly_subscription:
  global: true
  list: {call: ce:GetAnomalySubscriptions, items: AnomalySubscriptions, disabled: *no_cost_explorer}
  id: "{SubscriptionArn}"
  reads: [ce:GetAnomalySubscriptions, ce:ListTagsForResource]
  skip:
    - {when: SubscriptionName == 'Default-Services-Subscription', because: AWS's default subscription}
  cloudformation:
    type: AWS::CE::AnomalySubscription
    name: SubscriptionName
    details:
      - {as: Tags, call: ce:ListTagsForResource, with: {ResourceArn: "{SubscriptionArn}"}, items: ResourceTags}
    settings:
      - ignore: [Subscribers.Status]
      - {when: ThresholdExpression, set: {ThresholdExpression: to_string(ThresholdExpression)}, ignore: [Threshold]}
  settings:
    - defaults: {account_id: "{_account}"}
  code: {file: organization}

aws_ce_cost_category:
  global: true
  list: {call: ce:ListCostCategoryDefinitions, items: CostCategoryReferences, disabled: *no_cost_explorer}
  id: "{CostCategoryArn}"
  reads: [ce:DescribeCostCategoryDefinition, ce:ListTagsForResource]
  skip:
    - {when: EffectiveEnd, because: it is deleted}
  cloudformation:
    type: AWS::CE::CostCategory
    name: Name
    details:
      - {as: Category, call: ce:DescribeCostCategoryDefinition, with: {CostCategoryArn: "{CostCategoryArn}"}, items: CostCategory}
      - {as: Tags, call: ce:ListTagsForResource, with: {ResourceArn: "{CostCategoryArn}"}, items: ResourceTags}
    takes: [Category, Tags]
    lift: [Category]
    settings:
      - set: {Rules: to_string(Category.Rules), SplitChargeRules: Category.SplitChargeRules && to_string(Category.SplitChargeRules)}
  settings:
    - assigned: [effective_start]
  code: {file: organization}
