"""The live stream of product launches."""

from lab.estates.seed import Estate
from lab.estates.workloads.site import TAGS, Site


def fill(estate: Estate, _: Site) -> None:
    origin = estate.record("aws_media_package_channel", "launches", "launches")
    estate.aws("mediapackage").create_channel(Id=origin, Description="Product launches", Tags=TAGS)

    live = estate.aws("medialive")
    created = live.create_input(Name="studio", Type="URL_PULL", Sources=[{"Url": "https://studio.example.com/a.m3u8"}])
    studio = estate.record("aws_medialive_input", "studio", created["Input"]["Id"])
    booth = live.create_input(Name="booth", Type="RTMP_PUSH", Destinations=[{"StreamName": "live/CANARY-8d2k"}])
    estate.record("aws_medialive_input", "booth", booth["Input"]["Id"])
    package = {
        "OutputGroupSettings": {"MediaPackageGroupSettings": {"Destination": {"DestinationRefId": "origin"}}},
        "Outputs": [
            {"OutputName": "hd", "VideoDescriptionName": "hd", "OutputSettings": {"MediaPackageOutputSettings": {}}}
        ],
    }
    channel = live.create_channel(
        Name="launches",
        ChannelClass="SINGLE_PIPELINE",
        Destinations=[
            {"Id": "origin", "MediaPackageSettings": [{"ChannelId": origin}]},
            {"Id": "social", "Settings": [{"Url": "rtmp://video.example.com/live", "StreamName": "CANARY-4k2m-9x7q"}]},
        ],
        EncoderSettings={
            "AudioDescriptions": [],
            "OutputGroups": [package],
            "TimecodeConfig": {"Source": "SYSTEMCLOCK"},
            "VideoDescriptions": [{"Name": "hd", "Width": 1280, "Height": 720, "Sharpness": 50}],
        },
        InputAttachments=[{"InputAttachmentName": "studio", "InputId": studio}],
        InputSpecification={"Codec": "AVC", "MaximumBitrate": "MAX_10_MBPS", "Resolution": "HD"},
        LogLevel="ERROR",
        RoleArn=estate.role("broadcast", "medialive"),
    )
    estate.record("aws_medialive_channel", "launches", channel["Channel"]["Id"])
