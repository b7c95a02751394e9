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
    under: Budget
    ref: "{BudgetName}"
    settings:
      - ignore: [Budget.AutoAdjustData.HistoricalOptions.LookBackAvailablePeriods, Budget.CalculatedSpend, Budget.HealthStatus, Budget.SpendSummary]
        off: [Budget.CostTypes.Use*]
        defaults: {Budget.CostTypes.Include*: true, Budget.TimePeriod.End: "2087-06-15T00:00:00Z"}
      # These say the same in an older form.
      - {when: Metrics, ignore: [Budget.CostFilters, Budget.CostTypes]}
      - {drift_only: true, ignore: [Budget.BudgetName, Budget.TimePeriod.Start]}
    code: {label: ["{Budget.BudgetName}"]}
  settings:
    - defaults:
        account_id: "{_account}"
        cost_types: {
          include_credit: true, include_discount: true, include_other_subscription: true, include_recurring: true, include_refund: true,
          include_subscription: true, include_support: true, include_tax: true, include_upfront: true, use_amortized: false, use_blended: false,
        }
        time_period_end: 2087-06-15_00:00
    - {when: AutoAdjustData || PlannedBudgetLimits, assigned: [limit_amount, limit_unit]}
  code: {file: organization, words: [budget], first: [name, budget_type, time_unit, limit_amount, limit_unit]}

# The provider has no such type: it writes a budget's notifications within the budget.
aws_budgets_notification:
  parent: aws_budgets_budget
  part: true
  list:
    call: budgets:DescribeNotificationsForBudget
    with: {AccountId: "{_account}", BudgetName: "{_parent.BudgetName}"}
    items: "Notifications[].{Notification: @}"
    absent: [NotFoundException]
  id: "{_parent.BudgetName}:{Notification.NotificationType}:{Notification.ComparisonOperator}:{Notification.Threshold}:{Notification.ThresholdType || 'PERCENTAGE'}"
  cloudformation:
    type: AWS::Budgets::Budget
    only: true
    inline: true
    details:
      - as: Subscribers
        call: budgets:DescribeSubscribersForNotification
        with: {AccountId: "{_account}", BudgetName: "{_parent.BudgetName}", Notification: "{Notification}"}
        items: Subscribers
    under: NotificationsWithSubscribers
    settings:
      - ignore: [NotificationsWithSubscribers.Notification.InAlarmCount]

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
        ignore: [EffectiveEnd]
  settings:
    - assigned: [effective_start]
  code: {file: organization}
