"""Identification of daily scoreboards among a channel's messages."""


def is_scoreboard(message):
    names = [custom_id.partition(":")[0] for custom_id in message.enabled_custom_ids]
    return names == ["daily", "week"]


def list_scoreboards(harness):
    return list(filter(is_scoreboard, harness.get_channel_messages(harness.channel)))
