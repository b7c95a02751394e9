aws_accessanalyzer_analyzer:
  list: {call: accessanalyzer:ListAnalyzers, items: analyzers}
  id: "{name}"
  reads: [accessanalyzer:GetAnalyzer]
  tags: listed
  skip:
    - {when: managedBy, because: "{managedBy} manages it"}
  cloudformation:
    type: AWS::AccessAnalyzer::Analyzer
    name: AnalyzerName
    ref: "{arn}"
    settings:
      - rename:
          name: AnalyzerName
          configuration.internalAccess.analysisRule: AnalyzerConfiguration.InternalAccessConfiguration.InternalAccessAnalysisRule
          configuration.unusedAccess: AnalyzerConfiguration.UnusedAccessConfiguration
        ignore: [lastResourceAnalyzed, managedBy, status, statusReason]
  code: {file: security, label: ["{analyzer_name}"], words: [analyzer], first: [analyzer_name]}

aws_accessanalyzer_archive_rule:
  parent: aws_accessanalyzer_analyzer
  part: true
  list: {call: accessanalyzer:ListArchiveRules, with: {analyzerName: "{_parent.name}"}, items: archiveRules}
  id: "{_parent.name}/{ruleName}"
  reads: [accessanalyzer:GetArchiveRule]
  cloudformation:
    type: AWS::AccessAnalyzer::Analyzer
    inline: true
    under: ArchiveRules
    settings:
      - set: {ArchiveRules.Filter: "pairs(filter)[].merge({Property: Key}, Value)"}
  code: {file: security, label: ["{rule_name}"], first: [analyzer_name, rule_name], links: {analyzer_name: _parent.analyzer_name}}
