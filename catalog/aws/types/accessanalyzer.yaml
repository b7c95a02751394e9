version: 2
service: accessanalyzer
file: security

aws_accessanalyzer_analyzer:
  list: {call: ListAnalyzers, items: analyzers}
  id: "{name}"
  reads: [GetAnalyzer]
  tags: listed
  skip: {when: managedBy, because: "{managedBy} manages it"}
  cloudformation:
    type: AWS::AccessAnalyzer::Analyzer
    ref: "{arn}"
    rename:
      name: AnalyzerName
      configuration.internalAccess.analysisRule: AnalyzerConfiguration.InternalAccessConfiguration.InternalAccessAnalysisRule
      configuration.unusedAccess: AnalyzerConfiguration.UnusedAccessConfiguration
    omit: [lastResourceAnalyzed, managedBy, status, statusReason]
  code: {label: ["{analyzer_name}"], words: [analyzer], first: [analyzer_name]}

aws_accessanalyzer_archive_rule:
  part_of: aws_accessanalyzer_analyzer
  list: {call: ListArchiveRules, with: {analyzerName: "{_parent.name}"}, items: archiveRules}
  id: "{_parent.name}/{ruleName}"
  reads: [GetArchiveRule]
  cloudformation:
    in_parent: ArchiveRules
    set: {ArchiveRules.Filter: "pairs(filter)[].merge({Property: Key}, Value)"}
  code: {label: ["{rule_name}"], first: [analyzer_name, rule_name], links: {analyzer_name: _parent.analyzer_name}}
