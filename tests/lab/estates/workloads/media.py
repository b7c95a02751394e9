"""The live stream of product launches, to the company's own site and to a video platform."""

from lab import Json
from lab.estates.seed import Estate
from lab.estates.workloads.site import TAGS, Site

TO_ORIGIN = {"DestinationRefId": "origin"}
TO_PLATFORM = {"DestinationRefId": "platform"}


def fill(estate: Estate, _: Site) -> None:
    origin = estate.record("aws_media_package_channel", "launches", "launches")
    estate.aws("mediapackage").create_channel(Id=origin, Description="Product launches", Tags=TAGS)

    live, role = estate.aws("medialive"), estate.role("broadcast", "medialive")
    studio = live.create_input(Name="studio", Type="URL_PULL", Sources=[{"Url": "https://studio.example.com/a.m3u8"}])
    booth = live.create_input(Name="booth", Type="RTMP_PUSH", Destinations=[{"StreamName": "live/CANARY-8d2k"}])

    def channel(name: str, source: Json, destination: Json, group: Json, output: Json) -> None:
        outputs = [{"OutputName": "hd", "VideoDescriptionName": "hd", "OutputSettings": output}]
        source_id = estate.record("aws_medialive_input", source["Name"], source["Id"])
        created = live.create_channel(
            Name=name,
            ChannelClass="SINGLE_PIPELINE",
            Destinations=[destination],
            EncoderSettings={
                "AudioDescriptions": [],
                "OutputGroups": [{"OutputGroupSettings": group, "Outputs": outputs}],
                "TimecodeConfig": {"Source": "SYSTEMCLOCK"},
                "VideoDescriptions": [{"Name": "hd", "Width": 1280, "Height": 720, "Sharpness": 50}],
            },
            InputAttachments=[{"InputAttachmentName": source["Name"], "InputId": source_id}],
            InputSpecification={"Codec": "AVC", "MaximumBitrate": "MAX_10_MBPS", "Resolution": "HD"},
            LogLevel="ERROR",
            RoleArn=role,
        )
        estate.record("aws_medialive_channel", name, created["Channel"]["Id"])

    channel(
        "launches",
        studio["Input"],
        {"Id": "origin", "MediaPackageSettings": [{"ChannelId": origin}]},
        {"MediaPackageGroupSettings": {"Destination": TO_ORIGIN}},
        {"MediaPackageOutputSettings": {}},
    )
    channel(
        "social",
        booth["Input"],
        {"Id": "platform", "Settings": [{"Url": "rtmp://video.example.com/live", "StreamName": "CANARY-4k2m-9x7q"}]},
        {"RtmpGroupSettings": {"CacheLength": 60, "RestartDelay": 15}},
        {"RtmpOutputSettings": {"Destination": TO_PLATFORM, "ConnectionRetryInterval": 2, "NumRetries": 10}},
    )
