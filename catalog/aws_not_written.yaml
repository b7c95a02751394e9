# Types that have no entry. One that is replaced `by` others stands for those in --resources; the rest are unsupported.
aws_alb: {service: elb, by: [aws_lb], reason: it is an earlier name of the same type}
aws_iam_group_membership:
  service: iam
  by: [aws_iam_user_group_membership]
  reason: it removes the members that it does not list, and cannot be imported
aws_iam_policy_attachment:
  service: iam
  by: [aws_iam_group_policy_attachment, aws_iam_role_policy_attachment, aws_iam_user_policy_attachment]
  reason: it revokes the attachments that it does not list, and cannot be imported
aws_security_group_rule:
  service: security_groups
  by: [aws_vpc_security_group_egress_rule, aws_vpc_security_group_ingress_rule]
  reason: it has no id or tags of its own, and the provider advises against it
