version: 2
service: accessanalyzer
file: security

aws_accessanalyzer_analyzer:
  list: ListAnalyzers
  id: "{name}"
  skip: {when: managedBy, because: "{managedBy} manages it"}
  cloudformation:
    rename:
      name: AnalyzerName
      configuration.internalAccess.analysisRule: AnalyzerConfiguration.InternalAccessConfiguration.InternalAccessAnalysisRule
      configuration.unusedAccess: AnalyzerConfiguration.UnusedAccessConfiguration
    omit: [lastResourceAnalyzed, managedBy, status, statusReason]
  code: {label: ["{analyzer_name}"], words: [analyzer], first: [analyzer_name]}

aws_accessanalyzer_archive_rule:
  part_of: aws_accessanalyzer_analyzer
  list: ListArchiveRules
  id: "{_parent.name}/{ruleName}"
  cloudformation:
    in_parent: ArchiveRules
    set: {ArchiveRules.Filter: "pairs(filter)[].merge({Property: Key}, Value)"}
  code: {label: ["{rule_name}"], first: [analyzer_name, rule_name], links: {analyzer_name: _parent.analyzer_name}}
