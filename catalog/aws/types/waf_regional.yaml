version: 2
service: waf-regional
file: firewall

# AWS has ended its support for WAF Classic. What an account still has is imported, and a refusal is only a note.
aws_wafregional_byte_match_set:
  list:
    call: ListByteMatchSets
    items: ByteMatchSets
    disabled: &retired [WAFInvalidAccountException, WAFBadRequestException, "*WAF Classic*"]
  id: "{ByteMatchSetId}"
  reads: [GetByteMatchSet]
  cloudformation:
    type: AWS::WAFRegional::ByteMatchSet
    details: {as: Whole, call: GetByteMatchSet, with: {ByteMatchSetId: "{ByteMatchSetId}"}, items: ByteMatchSet}
    lift: [Whole]
    set:
      ByteMatchTuples: >-
        Whole.ByteMatchTuples[].merge(@, decoded(TargetString) && {TargetString: decoded(TargetString)}
        || {TargetString: `null`, TargetStringBase64: TargetString})
  code: {words: [waf, match, web]}

aws_wafregional_geo_match_set:
  list: {call: ListGeoMatchSets, items: GeoMatchSets, disabled: *retired}
  id: "{GeoMatchSetId}"
  reads: [GetGeoMatchSet]
  cloudformation:
    type: AWS::WAFRegional::GeoMatchSet
    details: {as: Whole, call: GetGeoMatchSet, with: {GeoMatchSetId: "{GeoMatchSetId}"}, items: GeoMatchSet}
    lift: [Whole]
  code: {words: [waf, match, web]}

aws_wafregional_ipset:
  list: {call: ListIPSets, items: IPSets, disabled: *retired}
  id: "{IPSetId}"
  reads: [GetIPSet]
  cloudformation:
    type: AWS::WAFRegional::IPSet
    details: {as: Whole, call: GetIPSet, with: {IPSetId: "{IPSetId}"}, items: IPSet}
    lift: [Whole]
  code: {words: [waf, match, web]}

aws_wafregional_regex_pattern_set:
  list: {call: ListRegexPatternSets, items: RegexPatternSets, disabled: *retired}
  id: "{RegexPatternSetId}"
  reads: [GetRegexPatternSet]
  cloudformation:
    type: AWS::WAFRegional::RegexPatternSet
    details:
      - {as: Whole, call: GetRegexPatternSet, with: {RegexPatternSetId: "{RegexPatternSetId}"}, items: RegexPatternSet}
    lift: [Whole]
  code: {words: [waf, match, web]}

aws_wafregional_regex_match_set:
  list: {call: ListRegexMatchSets, items: RegexMatchSets, disabled: *retired}
  id: "{RegexMatchSetId}"
  reads: [GetRegexMatchSet]
  cloudformation: &no_type {cannot_write: CloudFormation has no type for this part of WAF Classic}
  code: {words: [waf, match, web]}

aws_wafregional_size_constraint_set:
  list: {call: ListSizeConstraintSets, items: SizeConstraintSets, disabled: *retired}
  id: "{SizeConstraintSetId}"
  reads: [GetSizeConstraintSet]
  cloudformation:
    type: AWS::WAFRegional::SizeConstraintSet
    details:
      - {as: Whole, call: GetSizeConstraintSet, with: {SizeConstraintSetId: "{SizeConstraintSetId}"}, items: SizeConstraintSet}
    lift: [Whole]
  code: {words: [waf, match, web]}

aws_wafregional_sql_injection_match_set:
  list: {call: ListSqlInjectionMatchSets, items: SqlInjectionMatchSets, disabled: *retired}
  id: "{SqlInjectionMatchSetId}"
  reads: [GetSqlInjectionMatchSet]
  cloudformation:
    type: AWS::WAFRegional::SqlInjectionMatchSet
    details:
      - {as: Whole, call: GetSqlInjectionMatchSet, with: {SqlInjectionMatchSetId: "{SqlInjectionMatchSetId}"}, items: SqlInjectionMatchSet}
    lift: [Whole]
  code: {words: [waf, match, web]}

aws_wafregional_xss_match_set:
  list: {call: ListXssMatchSets, items: XssMatchSets, disabled: *retired}
  id: "{XssMatchSetId}"
  reads: [GetXssMatchSet]
  cloudformation:
    type: AWS::WAFRegional::XssMatchSet
    details: {as: Whole, call: GetXssMatchSet, with: {XssMatchSetId: "{XssMatchSetId}"}, items: XssMatchSet}
    lift: [Whole]
  code: {words: [waf, match, web]}

aws_wafregional_rule:
  list: {call: ListRules, items: Rules, disabled: *retired}
  id: "{RuleId}"
  reads: [GetRule, ListTagsForResource]
  cloudformation:
    type: AWS::WAFRegional::Rule
    details: {as: Whole, call: GetRule, with: {RuleId: "{RuleId}"}, items: Rule}
    lift: [Whole]
  code: {words: [waf, match, web]}

aws_wafregional_rate_based_rule:
  list: {call: ListRateBasedRules, items: Rules, disabled: *retired}
  id: "{RuleId}"
  reads: [GetRateBasedRule, ListTagsForResource]
  cloudformation:
    type: AWS::WAFRegional::RateBasedRule
    details: {as: Whole, call: GetRateBasedRule, with: {RuleId: "{RuleId}"}, items: Rule}
    lift: [Whole]
  code: {words: [waf, match, web]}

aws_wafregional_rule_group:
  list: {call: ListRuleGroups, items: RuleGroups, disabled: *retired}
  id: "{RuleGroupId}"
  reads: [GetRuleGroup, ListActivatedRulesInRuleGroup, ListTagsForResource]
  cloudformation: *no_type
  code: {words: [waf, match, web]}

aws_wafregional_web_acl:
  list: {call: ListWebACLs, items: WebACLs, disabled: *retired}
  id: "{WebACLId}"
  reads: [GetLoggingConfiguration, GetWebACL, ListTagsForResource]
  skip: {when: "like(Name, 'FMManagedWebACL*')", because: Firewall Manager made it}
  cloudformation:
    type: AWS::WAFRegional::WebACL
    details: {as: Whole, call: GetWebACL, with: {WebACLId: "{WebACLId}"}, items: WebACL}
    lift: [Whole]
    omit: [WebACLArn]
    defaults: {Rules.Type: REGULAR}
    cases: &closed {note: "AWS no longer creates web ACLs in WAF Classic, so the code cannot rebuild it"}
  cases: *closed
  code: {words: [waf, match, web]}

aws_wafregional_web_acl_association:
  part_of: aws_wafregional_web_acl
  list:
    each: [APPLICATION_LOAD_BALANCER, API_GATEWAY]
    call: ListResourcesForWebACL
    with: {WebACLId: "{_parent.WebACLId}", ResourceType: "{_each}"}
    items: ResourceArns
    disabled: *retired
  id: "{_parent.WebACLId}:{_value}"
  reads: [GetWebACLForResource]
  cloudformation:
    type: AWS::WAFRegional::WebACLAssociation
    set: {ResourceArn: _value, WebACLId: _parent.WebACLId}
  code: {label: ["{resource_arn}", "{_parent}"]}
