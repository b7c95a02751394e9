"""Repairs to SES and to SNS's push messages."""

from collections import defaultdict

from lab import Json
from lab.estates.website.repairs.common import patched
from lab.gateway.messages import Call, Reply, Send
from lab.gateway.rules import canned, rewritten
from lab.gateway.server import Gateway


def repair(gateway: Gateway) -> None:
    gateway.on("ses:GetConfigurationSet", patched(_complete_configuration_set))
    gateway.on("ses:*ContactList*", patched(_times_as_numbers))
    gateway.on("sns:*PlatformApplication*s", rewritten(_hide_credentials))
    gateway.on("ses:CreateReceiptRule", _with_default_tls_policy)
    _keep_identity_settings(gateway)
    _keep_notification_topics(gateway)
    _keep_event_destinations(gateway)


def _complete_configuration_set(_: Call, data: Json) -> None:
    """moto nests the sending options twice, and gives empty structures where AWS gives none."""
    data["SendingOptions"] = data["SendingOptions"]["SendingEnabled"] or {"SendingEnabled": True}
    for name in [name for name, value in data.items() if value == {}]:
        del data[name]


def _times_as_numbers(_: Call, data: Json) -> None:
    """The provider cannot parse moto's."""
    for contacts in data.get("ContactLists", [data]):
        contacts |= {name: 1_700_000_000 for name in contacts if name.endswith("Timestamp")}


def _hide_credentials(_: Call, data: Json) -> None:
    """AWS never returns them."""
    for application in data.get("PlatformApplications", [data]):
        application.get("Attributes", {}).pop("PlatformCredential", None)


def _with_default_tls_policy(call: Call, send: Send) -> Reply:
    """AWS fills it in."""
    return send(call.with_params({"Rule.TlsPolicy": "Optional", **call.params}))


def _keep_identity_settings(gateway: Gateway) -> None:
    """moto sets these only through the first API and shows them only there, and its defaults are not AWS's."""
    settings: dict[str, Json] = defaultdict(lambda: {"FeedbackForwardingStatus": True})

    def put_mail_from(call: Call) -> Json:
        given = {name: value for name, value in call.params.items() if name != "EmailIdentity"}
        settings[call.params["EmailIdentity"]]["MailFromAttributes"] = {**given, "MailFromDomainStatus": "SUCCESS"}
        return {}

    def put_feedback(call: Call) -> Json:
        forwards = call.params.get("EmailForwardingEnabled", False)
        settings[call.params["EmailIdentity"]]["FeedbackForwardingStatus"] = forwards
        return {}

    def restore(call: Call, data: Json) -> None:
        data |= settings[call.params["EmailIdentity"]]
        data["DkimAttributes"]["NextSigningKeyLength"] = "RSA_2048_BIT"

    gateway.on("ses:PutEmailIdentityMailFromAttributes", canned(put_mail_from))
    gateway.on("ses:PutEmailIdentityFeedbackAttributes", canned(put_feedback))
    gateway.on("ses:GetEmailIdentity", patched(restore))


def _keep_notification_topics(gateway: Gateway) -> None:
    """moto stores the topics and does not show them."""
    topics: dict[str, Json] = defaultdict(dict)

    def remember(call: Call, _: Json) -> None:
        topics[call.params["Identity"]][f"{call.params['NotificationType']}Topic"] = call.params["SnsTopic"]

    def restore(_: Call, data: Json) -> None:
        for identity, attributes in data["NotificationAttributes"].items():
            attributes |= topics[identity]

    gateway.on("ses:SetIdentityNotificationTopic", rewritten(remember))
    gateway.on("ses:SetIdentityHeadersInNotificationsEnabled", canned(lambda _: {}))
    gateway.on("ses:GetIdentityNotificationAttributes", rewritten(restore))


def _keep_event_destinations(gateway: Gateway) -> None:
    """moto has them only in the first API."""
    destinations: dict[str, list[Json]] = defaultdict(list)

    def create(call: Call) -> Json:
        given = call.params
        destinations[given["ConfigurationSetName"]].append(
            {"Name": given["EventDestinationName"], **given["EventDestination"]}
        )
        return {}

    def get(call: Call) -> Json:
        return {"EventDestinations": destinations[call.params["ConfigurationSetName"]]}

    gateway.on("ses:CreateConfigurationSetEventDestination", canned(create))
    gateway.on("ses:GetConfigurationSetEventDestinations", canned(get))
