version: 2
service: waf
file: firewall

# AWS has ended its support for WAF Classic. What an account still has is imported, and a refusal is only a note.
aws_waf_byte_match_set:
  <<: &classic
    global: true
    code: {words: [waf, match, web]}
  list:
    call: ListByteMatchSets
    items: ByteMatchSets
    disabled: &retired [WAFInvalidAccountException, WAFBadRequestException, "*WAF Classic*"]
  id: "{ByteMatchSetId}"
  reads: [GetByteMatchSet]
  cloudformation:
    type: AWS::WAF::ByteMatchSet
    details: {as: Whole, call: GetByteMatchSet, with: {ByteMatchSetId: "{ByteMatchSetId}"}, items: ByteMatchSet}
    lift: [Whole]
    set:
      ByteMatchTuples: >-
        Whole.ByteMatchTuples[].merge(@, decoded(TargetString) && {TargetString: decoded(TargetString)}
        || {TargetString: `null`, TargetStringBase64: TargetString})

aws_waf_geo_match_set:
  <<: *classic
  list: {call: ListGeoMatchSets, items: GeoMatchSets, disabled: *retired}
  id: "{GeoMatchSetId}"
  reads: [GetGeoMatchSet]
  cloudformation: &no_type {cannot_write: CloudFormation has no type for this part of WAF Classic}

aws_waf_ipset:
  <<: *classic
  list: {call: ListIPSets, items: IPSets, disabled: *retired}
  id: "{IPSetId}"
  reads: [GetIPSet]
  cloudformation:
    type: AWS::WAF::IPSet
    details: {as: Whole, call: GetIPSet, with: {IPSetId: "{IPSetId}"}, items: IPSet}
    lift: [Whole]

aws_waf_regex_pattern_set:
  <<: *classic
  list: {call: ListRegexPatternSets, items: RegexPatternSets, disabled: *retired}
  id: "{RegexPatternSetId}"
  reads: [GetRegexPatternSet]
  cloudformation: *no_type

aws_waf_regex_match_set:
  <<: *classic
  list: {call: ListRegexMatchSets, items: RegexMatchSets, disabled: *retired}
  id: "{RegexMatchSetId}"
  reads: [GetRegexMatchSet]
  cloudformation: *no_type

aws_waf_size_constraint_set:
  <<: *classic
  list: {call: ListSizeConstraintSets, items: SizeConstraintSets, disabled: *retired}
  id: "{SizeConstraintSetId}"
  reads: [GetSizeConstraintSet]
  cloudformation:
    type: AWS::WAF::SizeConstraintSet
    details:
      - {as: Whole, call: GetSizeConstraintSet, with: {SizeConstraintSetId: "{SizeConstraintSetId}"}, items: SizeConstraintSet}
    lift: [Whole]

aws_waf_sql_injection_match_set:
  <<: *classic
  list: {call: ListSqlInjectionMatchSets, items: SqlInjectionMatchSets, disabled: *retired}
  id: "{SqlInjectionMatchSetId}"
  reads: [GetSqlInjectionMatchSet]
  cloudformation:
    type: AWS::WAF::SqlInjectionMatchSet
    details:
      - {as: Whole, call: GetSqlInjectionMatchSet, with: {SqlInjectionMatchSetId: "{SqlInjectionMatchSetId}"}, items: SqlInjectionMatchSet}
    lift: [Whole]

aws_waf_xss_match_set:
  <<: *classic
  list: {call: ListXssMatchSets, items: XssMatchSets, disabled: *retired}
  id: "{XssMatchSetId}"
  reads: [GetXssMatchSet]
  cloudformation:
    type: AWS::WAF::XssMatchSet
    details: {as: Whole, call: GetXssMatchSet, with: {XssMatchSetId: "{XssMatchSetId}"}, items: XssMatchSet}
    lift: [Whole]

aws_waf_rule:
  <<: *classic
  list: {call: ListRules, items: Rules, disabled: *retired}
  id: "{RuleId}"
  reads: [GetRule, ListTagsForResource]
  cloudformation:
    type: AWS::WAF::Rule
    details: {as: Whole, call: GetRule, with: {RuleId: "{RuleId}"}, items: Rule}
    lift: [Whole]

aws_waf_rate_based_rule:
  <<: *classic
  list: {call: ListRateBasedRules, items: Rules, disabled: *retired}
  id: "{RuleId}"
  reads: [GetRateBasedRule, ListTagsForResource]
  cloudformation: *no_type

aws_waf_rule_group:
  <<: *classic
  list: {call: ListRuleGroups, items: RuleGroups, disabled: *retired}
  id: "{RuleGroupId}"
  reads: [GetRuleGroup, ListActivatedRulesInRuleGroup, ListTagsForResource]
  cloudformation: *no_type

aws_waf_web_acl:
  <<: *classic
  list: {call: ListWebACLs, items: WebACLs, disabled: *retired}
  id: "{WebACLId}"
  reads: [GetLoggingConfiguration, GetWebACL, ListTagsForResource]
  skip: {when: "like(Name, 'FMManagedWebACL*')", because: Firewall Manager made it}
  cloudformation:
    type: AWS::WAF::WebACL
    details: {as: Whole, call: GetWebACL, with: {WebACLId: "{WebACLId}"}, items: WebACL}
    lift: [Whole]
    omit: [WebACLArn]
    defaults: {Rules.Type: REGULAR}
    cases: &closed {note: "AWS no longer creates web ACLs in WAF Classic, so the code cannot rebuild it"}
  cases: *closed
