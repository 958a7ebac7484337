"""Record a release's database and messages: `python -m benchmarks.record_release COMMIT`.

Members use that commit's bot for two days, and leave every kind of interaction unfinished. The bot runs on
this environment's libraries. `tests/data/test_upgrade.py` upgrades from every recording.
"""

import asyncio
import json
import random
import re
import sqlite3
import subprocess
import time
from contextlib import closing
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Annotated

import time_machine
import typer

from data.schema import VERSION_TABLE_NAME
from engine.cards import shuffle_deck
from engine.decks.text import format_deck
from tests.data.databases import RELEASE_FIXTURES_DIRECTORY
from tests.data.legacy_messages import click_button, find_custom_id, get_enabled_components, play_move
from tests.loopback.members import Member
from tests.loopback.messages import Message
from tests.loopback.server import LoopbackDiscord

from .harness.process import start_loopback_server
from .harness.reporting import print_header, print_row

# Each line is a scene: a member, a command with its options, and steps. A step is `move` (one move), `play`
# (every remaining move), a member's name (who continues from the command's response), or a custom id prefix.
# A custom id that the release lacks is skipped.
SUNDAY_SCRIPT = """
    ada pyramid-admin/recap channel=here
    ada pyramid-admin/setup setup::roles role:ping_role_id role:champion_role_id setup lobby
    ada pyramid/daily play
    ben pyramid/daily move more give-up resign
"""
MONDAY_SCRIPT = """
    ada pyramid/daily play share
    ada pyramid/play difficulty=rated play review line line review-line review-line
    ada pyramid/puzzle play puzzle play puzzle play puzzle play puzzle-share
    ada pyramid/puzzle more give-up resign
    ada pyramid/puzzle move
    ada pyramid/play difficulty=rated move move
    ben pyramid/daily move move
    ben pyramid/play variant=three-pass difficulty=hard move cyd card
    ben pyramid/play variant=classic
    ben pyramid/challenge player=cyd join more give-up resign cyd join more give-up resign
    cyd pyramid/challenge player=dee join move dee join move
    cyd pyramid/play variant=standard deck=any play
    cyd pyramid/play deck=any
    cyd pyramid/puzzle
    dee pyramid/play private=True move more give-up
    eli pyramid/play move hint
    fay pyramid/settings set:text_board
    fay pyramid/settings settings
    fay pyramid/play move more
    gus pyramid/play variant=three-pass difficulty=rated hint hint move
    gus pyramid/challenge
    gus pyramid/leaderboard
    gus pyramid/help topic=buttons
    gus pyramid/data
    gus pyramid/data delete
    gus pyramid-admin/setup erase-server
    gus pyramid-admin/setup setup::roles
    gus pyramid-admin/new-season
"""
SCRIPTS_BY_TIME = {
    datetime(2027, 1, 3, 12, tzinfo=UTC): SUNDAY_SCRIPT,
    datetime(2027, 1, 4, 12, tzinfo=UTC): MONDAY_SCRIPT,
}


class ReleaseRecorder:
    def __init__(self, discord: LoopbackDiscord, clock: time_machine.Traveller) -> None:
        self.channel, self.location, self.clock = discord.default_channel, str(discord.database), clock
        names = {scene.split()[0] for scene in MONDAY_SCRIPT.strip().splitlines()}
        self.members = {name: discord.create_member(name, manager=True) for name in sorted(names)}
        self.option_values = self.members | {"here": self.channel, "True": True}
        self.option_values["any"] = format_deck(shuffle_deck(1, random.Random(2)))
        self.owners_by_message_id = dict[int, str]()

    async def run_scenario(self, name: str, command: str, *steps: str) -> None:
        pairs = (step.split("=") for step in steps if "=" in step)
        options = {option: self.option_values.get(value, value) for option, value in pairs}
        member = self.members[name]
        first_response = screen = (await member.run_command(command.replace("/", " "), **options)).reply
        self.owners_by_message_id[first_response.id] = name
        for step in steps[len(options) :]:
            await asyncio.sleep(1)  # the bot stores a board's message id only after sending it
            if step in self.members:
                member, screen = self.members[step], first_response
            elif step in ("move", "play"):
                tap = partial(self.tap_button, member, screen)
                while await play_move(self.location, screen, tap) and step == "play":
                    pass
            elif custom_id := find_custom_id(screen, step):
                screen = await self.tap_button(member, screen, custom_id)
            else:
                print(f"{name}, {command}: no {step}")

    async def tap_button(self, member: Member, screen: Message, custom_id: str) -> Message:
        self.clock.shift(5)  # exceed the debounce interval
        reply = (await click_button(member, screen, custom_id)).reply
        self.owners_by_message_id.setdefault(reply.id, member.name)
        return reply

    def save_fixtures(self, output_directory: Path) -> None:
        with closing(sqlite3.connect(self.location)) as connection:
            ((format_version,),) = connection.execute(f"SELECT * FROM {VERSION_TABLE_NAME}")
            (directory := output_directory / f"screens-{format_version}").mkdir(exist_ok=True)
            connection.execute("DELETE FROM ready_deals")
            (directory / "database.sql").write_text("\n".join(connection.iterdump()) + "\n", encoding="utf-8")
        screens = [
            {
                "member": [member.name, member.id],
                "channel": [self.channel.id, self.channel.guild_id],
                "id": message.id,
                "flags": message.flags,
                "files": [[file.id, file.filename] for file in message.attachments],
                "components": message.components,
            }
            for message in self.channel.messages.values()
            if get_enabled_components(message)
            and (member := self.members[self.owners_by_message_id.get(message.id, "ada")])
        ]
        snapshot = json.dumps({"time": time.time(), "screens": screens}, ensure_ascii=False)
        without_alt_text = re.sub(r', "description": "[^"]{100,}"', "", snapshot)
        (directory / "left.json").write_text(without_alt_text + "\n", encoding="utf-8")
        print_header("database format", "screens")
        print_row(format_version, len(screens))


async def record_release(commit: str, output_directory: Path, max_scenes: int | None) -> None:
    with time_machine.travel(min(SCRIPTS_BY_TIME)) as clock:
        async with start_loopback_server() as discord:
            archive, release = discord.directory / "release.tar", discord.directory / "release"
            subprocess.run(["git", "archive", "--prefix=release/", "-o", archive, commit], check=True)
            subprocess.run(["tar", "-xf", archive, "-C", discord.directory], check=True)
            # Up to database format 4, the entry point's package was named `host`.
            package = "host" if (release / "host").exists() else "runtime"
            recorder = ReleaseRecorder(discord, clock)
            for day, scenes in SCRIPTS_BY_TIME.items():
                clock.move_to(day)
                # Name `__main__`, because the loopback would patch the bare package for the current tests.
                bot = await discord.start_bot(module=f"{package}.__main__", PYTHONPATH=release)
                for scene in scenes.strip().splitlines()[:max_scenes]:
                    await recorder.run_scenario(*scene.split())
                assert await bot.stop_process() == 0 and "Traceback" not in bot.output, bot.output
            recorder.save_fixtures(output_directory)


def main(
    commit: str,
    output_directory: Path = RELEASE_FIXTURES_DIRECTORY,
    scenes: Annotated[int | None, typer.Option(help="Maximum number of scenes per day.")] = None,
) -> None:
    asyncio.run(record_release(commit, output_directory, scenes))


if __name__ == "__main__":
    typer.run(main)
