# AWS has ended its support for WAF Classic. What an account still has is imported, and a refusal is only a note.
aws_waf_byte_match_set:
  <<: &classic
    global: true
    code: {file: firewall, words: [waf, match, web]}
  list:
    call: waf:ListByteMatchSets
    items: ByteMatchSets
    disabled: &retired [WAFInvalidAccountException, WAFBadRequestException, "*WAF Classic*"]
  id: "{ByteMatchSetId}"
  reads: [waf:GetByteMatchSet]
  cloudformation:
    type: AWS::WAF::ByteMatchSet
    name: Name
    details:
      - {as: Whole, call: waf:GetByteMatchSet, with: {ByteMatchSetId: "{ByteMatchSetId}"}, items: ByteMatchSet}
    lift: [Whole]
    settings:
      - set:
          ByteMatchTuples: >-
            Whole.ByteMatchTuples[].merge(@, decoded(TargetString) && {TargetString: decoded(TargetString)}
            || {TargetString: `null`, TargetStringBase64: TargetString})

aws_waf_geo_match_set:
  <<: *classic
  list: {call: waf:ListGeoMatchSets, items: GeoMatchSets, disabled: *retired}
  id: "{GeoMatchSetId}"
  reads: [waf:GetGeoMatchSet]
  cloudformation: &no_type
    settings:
      - lacks: CloudFormation has no type for this part of WAF Classic

aws_waf_ipset:
  <<: *classic
  list: {call: waf:ListIPSets, items: IPSets, disabled: *retired}
  id: "{IPSetId}"
  reads: [waf:GetIPSet]
  cloudformation:
    type: AWS::WAF::IPSet
    name: Name
    details:
      - {as: Whole, call: waf:GetIPSet, with: {IPSetId: "{IPSetId}"}, items: IPSet}
    lift: [Whole]

aws_waf_regex_pattern_set:
  <<: *classic
  list: {call: waf:ListRegexPatternSets, items: RegexPatternSets, disabled: *retired}
  id: "{RegexPatternSetId}"
  reads: [waf:GetRegexPatternSet]
  cloudformation: *no_type

aws_waf_regex_match_set:
  <<: *classic
  list: {call: waf:ListRegexMatchSets, items: RegexMatchSets, disabled: *retired}
  id: "{RegexMatchSetId}"
  reads: [waf:GetRegexMatchSet]
  cloudformation: *no_type

aws_waf_size_constraint_set:
  <<: *classic
  list: {call: waf:ListSizeConstraintSets, items: SizeConstraintSets, disabled: *retired}
  id: "{SizeConstraintSetId}"
  reads: [waf:GetSizeConstraintSet]
  cloudformation:
    type: AWS::WAF::SizeConstraintSet
    name: Name
    details:
      - {as: Whole, call: waf:GetSizeConstraintSet, with: {SizeConstraintSetId: "{SizeConstraintSetId}"}, items: SizeConstraintSet}
    lift: [Whole]

aws_waf_sql_injection_match_set:
  <<: *classic
  list: {call: waf:ListSqlInjectionMatchSets, items: SqlInjectionMatchSets, disabled: *retired}
  id: "{SqlInjectionMatchSetId}"
  reads: [waf:GetSqlInjectionMatchSet]
  cloudformation:
    type: AWS::WAF::SqlInjectionMatchSet
    name: Name
    details:
      - {as: Whole, call: waf:GetSqlInjectionMatchSet, with: {SqlInjectionMatchSetId: "{SqlInjectionMatchSetId}"}, items: SqlInjectionMatchSet}
    lift: [Whole]

aws_waf_xss_match_set:
  <<: *classic
  list: {call: waf:ListXssMatchSets, items: XssMatchSets, disabled: *retired}
  id: "{XssMatchSetId}"
  reads: [waf:GetXssMatchSet]
  cloudformation:
    type: AWS::WAF::XssMatchSet
    name: Name
    details:
      - {as: Whole, call: waf:GetXssMatchSet, with: {XssMatchSetId: "{XssMatchSetId}"}, items: XssMatchSet}
    lift: [Whole]

aws_waf_rule:
  <<: *classic
  list: {call: waf:ListRules, items: Rules, disabled: *retired}
  id: "{RuleId}"
  reads: [waf:GetRule, waf:ListTagsForResource]
  cloudformation:
    type: AWS::WAF::Rule
    name: Name
    details:
      - {as: Whole, call: waf:GetRule, with: {RuleId: "{RuleId}"}, items: Rule}
    lift: [Whole]

aws_waf_rate_based_rule:
  <<: *classic
  list: {call: waf:ListRateBasedRules, items: Rules, disabled: *retired}
  id: "{RuleId}"
  reads: [waf:GetRateBasedRule, waf:ListTagsForResource]
  cloudformation: *no_type

aws_waf_rule_group:
  <<: *classic
  list: {call: waf:ListRuleGroups, items: RuleGroups, disabled: *retired}
  id: "{RuleGroupId}"
  reads: [waf:GetRuleGroup, waf:ListActivatedRulesInRuleGroup, waf:ListTagsForResource]
  cloudformation: *no_type

aws_waf_web_acl:
  <<: *classic
  list: {call: waf:ListWebACLs, items: WebACLs, disabled: *retired}
  id: "{WebACLId}"
  reads: [waf:GetLoggingConfiguration, waf:GetWebACL, waf:ListTagsForResource]
  skip:
    - {when: "like(Name, 'FMManagedWebACL*')", because: Firewall Manager made it}
  cloudformation:
    type: AWS::WAF::WebACL
    name: Name
    details:
      - {as: Whole, call: waf:GetWebACL, with: {WebACLId: "{WebACLId}"}, items: WebACL}
    lift: [Whole]
    settings:
      - {ignore: [WebACLArn], defaults: {Rules.Type: REGULAR}}
      - &closed {note: "AWS no longer creates web ACLs in WAF Classic, so the code cannot rebuild it"}
  settings: [*closed]
