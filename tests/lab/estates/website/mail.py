"""The mail that the site sends and receives, and its push messages."""

from lab.estates.seed import Estate, allow, pairs, policy, principal
from lab.estates.website.names import DOMAIN, INBOX, PARTNER, TAGS, bucket_arn


def build(estate: Estate, handler: str) -> None:
    feedback = estate.topic("site-mail-feedback")
    _identities(estate, _configuration_set(estate, feedback), feedback)
    _newsletter(estate)
    _receiving(estate, handler)
    created = estate.aws("sns").create_platform_application(
        Name="site-android",
        Platform="GCM",
        Attributes={"PlatformCredential": "CANARY-push-key", "EventDeliveryFailure": feedback},
    )
    estate.record("aws_sns_platform_application", "android", created["PlatformApplicationArn"])


def _configuration_set(estate: Estate, feedback: str) -> str:
    ses = estate.aws("sesv2")
    pool = estate.record("aws_sesv2_dedicated_ip_pool", "newsletter", "newsletter")
    ses.create_dedicated_ip_pool(PoolName=pool, ScalingMode="MANAGED")
    name = estate.record("aws_sesv2_configuration_set", "site", "site-mail")
    ses.create_configuration_set(
        ConfigurationSetName=name,
        DeliveryOptions={"TlsPolicy": "REQUIRE", "SendingPoolName": pool},
        ReputationOptions={"ReputationMetricsEnabled": True},
        Tags=pairs(TAGS),
    )
    ses.create_configuration_set_event_destination(
        ConfigurationSetName=name,
        EventDestinationName="failures",
        EventDestination={
            "Enabled": True,
            "MatchingEventTypes": ["REJECT", "RENDERING_FAILURE"],
            "SnsDestination": {"TopicArn": feedback},
        },
    )
    estate.record("aws_sesv2_configuration_set_event_destination", "failures", f"{name}|failures")
    return name


def _identities(estate: Estate, configuration_set: str, feedback: str) -> None:
    ses, first_api = estate.aws("sesv2"), estate.aws("ses")
    first_api.verify_email_identity(
        EmailAddress=estate.record("aws_sesv2_email_identity", "editor", "editor@example.com")
    )
    ses.create_email_identity(
        EmailIdentity=estate.record("aws_sesv2_email_identity", "domain", DOMAIN),
        ConfigurationSetName=configuration_set,
    )
    ses.put_email_identity_mail_from_attributes(
        EmailIdentity=estate.record("aws_sesv2_email_identity_mail_from_attributes", "domain", DOMAIN),
        MailFromDomain=f"bounces.{DOMAIN}",
        BehaviorOnMxFailure="REJECT_MESSAGE",
    )
    for kind in ("Bounce", "Complaint"):
        first_api.set_identity_notification_topic(Identity=DOMAIN, NotificationType=kind, SnsTopic=feedback)
        estate.record("aws_ses_identity_notification_topic", kind, f"{DOMAIN}|{kind}")
    ses.put_email_identity_feedback_attributes(
        EmailIdentity=estate.record("aws_sesv2_email_identity_feedback_attributes", "domain", DOMAIN),
        EmailForwardingEnabled=False,
    )
    sending = allow("ses:SendEmail", estate.arn("ses", f"identity/{DOMAIN}"), Principal={"AWS": PARTNER})
    ses.create_email_identity_policy(EmailIdentity=DOMAIN, PolicyName="agency", Policy=policy(sending))
    estate.record("aws_sesv2_email_identity_policy", "agency", f"{DOMAIN}|agency")


def _newsletter(estate: Estate) -> None:
    estate.aws("sesv2").create_contact_list(
        ContactListName=estate.record("aws_sesv2_contact_list", "readers", "readers"),
        Description="Those who asked for news",
        Topics=[{"TopicName": "weekly", "DisplayName": "Weekly news", "DefaultSubscriptionStatus": "OPT_OUT"}],
    )
    estate.aws("ses").create_template(
        Template={
            "TemplateName": estate.record("aws_ses_template", "welcome", "welcome"),
            "SubjectPart": "Welcome, {{name}}",
            "TextPart": "Hello {{name}},\n\nA year costs ${{price}}.\n",
            "HtmlPart": "<p>Hello {{name}}</p>",
        }
    )


def _receiving(estate: Estate, handler: str) -> None:
    ses = estate.aws("ses")
    estate.bucket_policy("inbox", INBOX, allow("s3:PutObject", f"{bucket_arn(INBOX)}/*", Principal=principal("ses")))
    estate.permit("ses", handler, "ses")
    rule_set = estate.record("aws_ses_receipt_rule_set", "inbound", "inbound")
    ses.create_receipt_rule_set(RuleSetName=rule_set)
    ses.set_active_receipt_rule_set(RuleSetName=estate.record("aws_ses_active_receipt_rule_set", "inbound", rule_set))
    actions = {
        "store": {"S3Action": {"BucketName": INBOX, "ObjectKeyPrefix": "mail/"}},
        "answer": {"LambdaAction": {"FunctionArn": handler, "InvocationType": "Event"}},
        "finish": {"StopAction": {"Scope": "RuleSet"}},
    }
    place: dict[str, str] = {}
    for name, action in actions.items():
        rule = {"Name": name, "Enabled": True, "ScanEnabled": True, "TlsPolicy": "Optional", "Actions": [action]}
        ses.create_receipt_rule(RuleSetName=rule_set, Rule={**rule, "Recipients": [f"hello@{DOMAIN}"]}, **place)
        estate.record("aws_ses_receipt_rule", name, f"{rule_set}:{name}")
        place = {"After": name}
