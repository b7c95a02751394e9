aws_rum_app_monitor:
  list: {call: rum:ListAppMonitors, items: AppMonitorSummaries}
  id: "{Name}"
  reads: [rum:GetAppMonitor]
  known_as: Id
  skip:
    - {when: State == 'DELETING', because: it is being deleted}
  cloudformation:
    type: AWS::RUM::AppMonitor
    name: Name
    details:
      - {as: Monitor, call: rum:GetAppMonitor, with: {Name: "{Name}"}, items: AppMonitor}
    lift: [Monitor]
    attributes: {Id: "{Id}"}
    settings:
      - rename: {DataStorage.CwLog.CwLogEnabled: CwLogEnabled}
        ignore: [Created, DataStorage, LastModified]
        off: [AppMonitorConfiguration.AllowCookies, AppMonitorConfiguration.EnableXRay, CwLogEnabled]
        defaults:
          CustomEvents: {Status: DISABLED}
          DeobfuscationConfiguration.JavaScriptSourceMaps: {Status: DISABLED}
          Platform: Web
  settings:
    - defaults: {custom_events: {status: DISABLED}}
    - {when: "(Platform || 'Web') != 'Web'", note: "the provider cannot say that it is for {Platform}"}
  code: {file: monitoring, words: [rum], identifiers: [app_monitor_id]}

aws_rum_metrics_destination:
  parent: aws_rum_app_monitor
  part: true
  list: {call: rum:ListRumMetricsDestinations, with: {AppMonitorName: "{_parent.Name}"}, items: Destinations}
  id: "{_parent.Name}"
  reads: [rum:ListRumMetricsDestinations]
  skip:
    - {when: Destination == 'Evidently', because: CloudWatch Evidently is retired}
  cloudformation:
    type: AWS::RUM::AppMonitor
    inline: true
    under: AppMonitorConfiguration.MetricDestinations
    settings:
      - &definitions {note: the definitions of its extended and custom metrics are not read}
  settings: [*definitions]
  code: {file: monitoring, links: {app_monitor_name: _parent.name}}
