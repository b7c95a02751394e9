version: 2
service: rum
file: monitoring

aws_rum_app_monitor:
  list: ListAppMonitors
  known_as: Id
  skip: {when: State == 'DELETING', because: it is being deleted}
  cloudformation:
    details: GetAppMonitor
    attributes: [Id]
    rename: {DataStorage.CwLog.CwLogEnabled: CwLogEnabled}
    omit: [Created, DataStorage, LastModified]
    off: [AppMonitorConfiguration.AllowCookies, AppMonitorConfiguration.EnableXRay, CwLogEnabled]
    defaults:
      CustomEvents: {Status: DISABLED}
      DeobfuscationConfiguration.JavaScriptSourceMaps: {Status: DISABLED}
      Platform: Web
  defaults: {custom_events: {status: DISABLED}}
  cases: {when: "(Platform || 'Web') != 'Web'", note: "the provider cannot say that it is for {Platform}"}
  code: {words: [rum], identifiers: [app_monitor_id]}

aws_rum_metrics_destination:
  part_of: aws_rum_app_monitor
  list: ListRumMetricsDestinations
  skip: {when: Destination == 'Evidently', because: CloudWatch Evidently is retired}
  cloudformation:
    in_parent: AppMonitorConfiguration.MetricDestinations
    cases: &definitions {note: the definitions of its extended and custom metrics are not read}
  cases: *definitions
  code: {links: {app_monitor_name: _parent.name}}
