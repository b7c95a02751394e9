# AWS has ended its support for WAF Classic. What an account still has is imported, and a refusal is only a note.
aws_wafregional_byte_match_set:
  <<: &classic
    code: {file: firewall, words: [waf, match, web]}
  list:
    call: waf-regional:ListByteMatchSets
    items: ByteMatchSets
    disabled: &retired [WAFInvalidAccountException, WAFBadRequestException, "*WAF Classic*"]
  id: "{ByteMatchSetId}"
  reads: [waf-regional:GetByteMatchSet]
  cloudformation:
    type: AWS::WAFRegional::ByteMatchSet
    name: Name
    details:
      - {as: Whole, call: waf-regional:GetByteMatchSet, with: {ByteMatchSetId: "{ByteMatchSetId}"}, items: ByteMatchSet}
    lift: [Whole]
    settings:
      - set:
          ByteMatchTuples: >-
            Whole.ByteMatchTuples[].merge(@, decoded(TargetString) && {TargetString: decoded(TargetString)}
            || {TargetString: `null`, TargetStringBase64: TargetString})

aws_wafregional_geo_match_set:
  <<: *classic
  list: {call: waf-regional:ListGeoMatchSets, items: GeoMatchSets, disabled: *retired}
  id: "{GeoMatchSetId}"
  reads: [waf-regional:GetGeoMatchSet]
  cloudformation:
    type: AWS::WAFRegional::GeoMatchSet
    name: Name
    details:
      - {as: Whole, call: waf-regional:GetGeoMatchSet, with: {GeoMatchSetId: "{GeoMatchSetId}"}, items: GeoMatchSet}
    lift: [Whole]

aws_wafregional_ipset:
  <<: *classic
  list: {call: waf-regional:ListIPSets, items: IPSets, disabled: *retired}
  id: "{IPSetId}"
  reads: [waf-regional:GetIPSet]
  cloudformation:
    type: AWS::WAFRegional::IPSet
    name: Name
    details:
      - {as: Whole, call: waf-regional:GetIPSet, with: {IPSetId: "{IPSetId}"}, items: IPSet}
    lift: [Whole]

aws_wafregional_regex_pattern_set:
  <<: *classic
  list: {call: waf-regional:ListRegexPatternSets, items: RegexPatternSets, disabled: *retired}
  id: "{RegexPatternSetId}"
  reads: [waf-regional:GetRegexPatternSet]
  cloudformation:
    type: AWS::WAFRegional::RegexPatternSet
    name: Name
    details:
      - {as: Whole, call: waf-regional:GetRegexPatternSet, with: {RegexPatternSetId: "{RegexPatternSetId}"}, items: RegexPatternSet}
    lift: [Whole]

aws_wafregional_regex_match_set:
  <<: *classic
  list: {call: waf-regional:ListRegexMatchSets, items: RegexMatchSets, disabled: *retired}
  id: "{RegexMatchSetId}"
  reads: [waf-regional:GetRegexMatchSet]
  cloudformation: &no_type
    settings:
      - lacks: CloudFormation has no type for this part of WAF Classic

aws_wafregional_size_constraint_set:
  <<: *classic
  list: {call: waf-regional:ListSizeConstraintSets, items: SizeConstraintSets, disabled: *retired}
  id: "{SizeConstraintSetId}"
  reads: [waf-regional:GetSizeConstraintSet]
  cloudformation:
    type: AWS::WAFRegional::SizeConstraintSet
    name: Name
    details:
      - {as: Whole, call: waf-regional:GetSizeConstraintSet, with: {SizeConstraintSetId: "{SizeConstraintSetId}"}, items: SizeConstraintSet}
    lift: [Whole]

aws_wafregional_sql_injection_match_set:
  <<: *classic
  list: {call: waf-regional:ListSqlInjectionMatchSets, items: SqlInjectionMatchSets, disabled: *retired}
  id: "{SqlInjectionMatchSetId}"
  reads: [waf-regional:GetSqlInjectionMatchSet]
  cloudformation:
    type: AWS::WAFRegional::SqlInjectionMatchSet
    name: Name
    details:
      - {as: Whole, call: waf-regional:GetSqlInjectionMatchSet, with: {SqlInjectionMatchSetId: "{SqlInjectionMatchSetId}"}, items: SqlInjectionMatchSet}
    lift: [Whole]

aws_wafregional_xss_match_set:
  <<: *classic
  list: {call: waf-regional:ListXssMatchSets, items: XssMatchSets, disabled: *retired}
  id: "{XssMatchSetId}"
  reads: [waf-regional:GetXssMatchSet]
  cloudformation:
    type: AWS::WAFRegional::XssMatchSet
    name: Name
    details:
      - {as: Whole, call: waf-regional:GetXssMatchSet, with: {XssMatchSetId: "{XssMatchSetId}"}, items: XssMatchSet}
    lift: [Whole]

aws_wafregional_rule:
  <<: *classic
  list: {call: waf-regional:ListRules, items: Rules, disabled: *retired}
  id: "{RuleId}"
  reads: [waf-regional:GetRule, waf-regional:ListTagsForResource]
  cloudformation:
    type: AWS::WAFRegional::Rule
    name: Name
    details:
      - {as: Whole, call: waf-regional:GetRule, with: {RuleId: "{RuleId}"}, items: Rule}
    lift: [Whole]

aws_wafregional_rate_based_rule:
  <<: *classic
  list: {call: waf-regional:ListRateBasedRules, items: Rules, disabled: *retired}
  id: "{RuleId}"
  reads: [waf-regional:GetRateBasedRule, waf-regional:ListTagsForResource]
  cloudformation:
    type: AWS::WAFRegional::RateBasedRule
    name: Name
    details:
      - {as: Whole, call: waf-regional:GetRateBasedRule, with: {RuleId: "{RuleId}"}, items: Rule}
    lift: [Whole]

aws_wafregional_rule_group:
  <<: *classic
  list: {call: waf-regional:ListRuleGroups, items: RuleGroups, disabled: *retired}
  id: "{RuleGroupId}"
  reads: [waf-regional:GetRuleGroup, waf-regional:ListActivatedRulesInRuleGroup, waf-regional:ListTagsForResource]
  cloudformation: *no_type

aws_wafregional_web_acl:
  <<: *classic
  list: {call: waf-regional:ListWebACLs, items: WebACLs, disabled: *retired}
  id: "{WebACLId}"
  reads: [waf-regional:GetLoggingConfiguration, waf-regional:GetWebACL, waf-regional:ListTagsForResource]
  skip:
    - {when: "like(Name, 'FMManagedWebACL*')", because: Firewall Manager made it}
  cloudformation:
    type: AWS::WAFRegional::WebACL
    name: Name
    details:
      - {as: Whole, call: waf-regional:GetWebACL, with: {WebACLId: "{WebACLId}"}, items: WebACL}
    lift: [Whole]
    settings:
      - {ignore: [WebACLArn], defaults: {Rules.Type: REGULAR}}
      - &closed {note: "AWS no longer creates web ACLs in WAF Classic, so the code cannot rebuild it"}
  settings: [*closed]

aws_wafregional_web_acl_association:
  parent: aws_wafregional_web_acl
  part: true
  list:
    each: [APPLICATION_LOAD_BALANCER, API_GATEWAY]
    call: waf-regional:ListResourcesForWebACL
    with: {WebACLId: "{_parent.WebACLId}", ResourceType: "{_each}"}
    items: ResourceArns
    disabled: *retired
  id: "{_parent.WebACLId}:{_value}"
  reads: [waf-regional:GetWebACLForResource]
  cloudformation:
    type: AWS::WAFRegional::WebACLAssociation
    settings:
      - set: {ResourceArn: _value, WebACLId: _parent.WebACLId}
  code: {file: firewall, label: ["{resource_arn}", "{_parent}"]}
