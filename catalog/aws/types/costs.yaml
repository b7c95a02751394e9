version: 2
service: ce
file: organization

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
    omit: [Budget.AutoAdjustData.HistoricalOptions.LookBackAvailablePeriods, Budget.CalculatedSpend, Budget.HealthStatus, Budget.SpendSummary]
    off: [Budget.CostTypes.Use*]
    defaults: {Budget.CostTypes.Include*: true, Budget.TimePeriod.End: "2087-06-15T00:00:00Z"}
    cases:
      # These say the same in an older form.
      - {when: Metrics, omit: [Budget.CostFilters, Budget.CostTypes]}
      - {drift_only: true, omit: [Budget.BudgetName, Budget.TimePeriod.Start]}
    code: {label: ["{Budget.BudgetName}"]}
  defaults:
    account_id: "{_account}"
    cost_types: {
      include_credit: true, include_discount: true, include_other_subscription: true, include_recurring: true, include_refund: true,
      include_subscription: true, include_support: true, include_tax: true, include_upfront: true, use_amortized: false, use_blended: false,
    }
    time_period_end: 2087-06-15_00:00
  cases: {when: AutoAdjustData || PlannedBudgetLimits, omit: [limit_amount, limit_unit]}
  code: {words: [budget], first: [name, budget_type, time_unit, limit_amount, limit_unit]}

# The provider has no such type: it writes a budget's notifications within the budget.
aws_budgets_notification:
  part_of: aws_budgets_budget
  list:
    call: budgets:DescribeNotificationsForBudget
    with: {AccountId: "{_account}", BudgetName: "{_parent.BudgetName}"}
    items: "Notifications[].{Notification: @}"
    absent: [NotFoundException]
  id: "{_parent.BudgetName}:{Notification.NotificationType}:{Notification.ComparisonOperator}:{Notification.Threshold}:{Notification.ThresholdType || 'PERCENTAGE'}"
  cloudformation_only: true
  cloudformation:
    in_parent: NotificationsWithSubscribers
    details:
      as: Subscribers
      call: budgets:DescribeSubscribersForNotification
      with: {AccountId: "{_account}", BudgetName: "{_parent.BudgetName}", Notification: "{Notification}"}
      items: Subscribers
    omit: [NotificationsWithSubscribers.Notification.InAlarmCount]
  code: {file: costs}

aws_ce_anomaly_monitor:
  global: true
  list:
    call: GetAnomalyMonitors
    items: AnomalyMonitors
    disabled: &no_cost_explorer ["AccessDeniedException: *not enabled for cost explorer*", "AccessDeniedException: *inked account*"]
  id: "{MonitorArn}"
  reads: [GetAnomalyMonitors, ListTagsForResource]
  skip: {when: MonitorName == 'Default-Services-Monitor', because: AWS's default monitor}
  cloudformation:
    type: AWS::CE::AnomalyMonitor
    name: MonitorName
    details: {as: Tags, call: ListTagsForResource, with: {ResourceArn: "{MonitorArn}"}, items: ResourceTags}
    set: {MonitorSpecification: MonitorSpecification && to_string(MonitorSpecification)}
  code: {words: [monitor]}

aws_ce_anomaly_subscription:
  global: true
  list: {call: GetAnomalySubscriptions, items: AnomalySubscriptions, disabled: *no_cost_explorer}
  id: "{SubscriptionArn}"
  reads: [GetAnomalySubscriptions, ListTagsForResource]
  skip: {when: SubscriptionName == 'Default-Services-Subscription', because: AWS's default subscription}
  cloudformation:
    type: AWS::CE::AnomalySubscription
    name: SubscriptionName
    details: {as: Tags, call: ListTagsForResource, with: {ResourceArn: "{SubscriptionArn}"}, items: ResourceTags}
    omit: [Subscribers.Status]
    cases: {when: ThresholdExpression, set: {ThresholdExpression: to_string(ThresholdExpression)}, omit: [Threshold]}
  defaults: {account_id: "{_account}"}

aws_ce_cost_category:
  global: true
  list: {call: ListCostCategoryDefinitions, items: CostCategoryReferences, disabled: *no_cost_explorer}
  id: "{CostCategoryArn}"
  reads: [DescribeCostCategoryDefinition, ListTagsForResource]
  skip: {when: EffectiveEnd, because: it is deleted}
  cloudformation:
    type: AWS::CE::CostCategory
    details:
      - {as: Category, call: DescribeCostCategoryDefinition, with: {CostCategoryArn: "{CostCategoryArn}"}, items: CostCategory}
      - {as: Tags, call: ListTagsForResource, with: {ResourceArn: "{CostCategoryArn}"}, items: ResourceTags}
    takes: [Category, Tags]
    lift: [Category]
    set: {Rules: to_string(Category.Rules), SplitChargeRules: Category.SplitChargeRules && to_string(Category.SplitChargeRules)}
    omit: [EffectiveEnd]
  omit: [effective_start]
