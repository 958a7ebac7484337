"""A scenario that visits every message of the bot. It clicks by custom id, so it works in any language."""

from simcord.components import walk_components

from bot.views.help_topics import HELP_TOPICS
from bot.views.variant_rules import build_rules_pages
from domain.puzzles import TUTORIAL_PUZZLES
from domain.standings import LeaderboardKind
from engine.cards import PACK
from engine.decks.text import format_deck
from engine.table import Table
from engine.variants import VARIANTS

TEXT_KEYS = ("content", "label", "placeholder", "description")


def _find_custom_id(prefix, screen):
    return next(
        (custom_id for custom_id in screen.enabled_custom_ids if f"{custom_id}:".startswith(f"{prefix}:")),
        None,
    )


class Walkthrough:
    def __init__(self, harness, language):
        self.harness, self.language, self.collected_texts = harness, language, set()

    def collect_texts(self, screen):
        if screen:
            for component in walk_components(screen.stored_message.components):
                for element in (component, *component.get("options", ()), *component.get("items", ())):
                    self.collected_texts |= {element[key] for key in TEXT_KEYS if element.get(key)}
        return screen

    async def run_command(self, player, name, /, **options):
        return self.collect_texts(await player.run_command(name, **options))

    async def click_components(self, player, screen, *prefixes, selected_value=None):
        """Use the components of `screen` that match `prefixes`, and return the last response.

        A prefix is the start of a custom id, as in `hint` or `setup:grade`.
        """
        for prefix in prefixes:
            custom_id = _find_custom_id(prefix, screen)
            assert custom_id, f"No custom id with prefix {prefix!r} in {screen.enabled_custom_ids}"
            if selected_value:
                result = await player.actor.select(screen.message, [selected_value], custom_id=custom_id)
                response = self.collect_texts(player._process_response(result, screen))
            else:
                response = self.collect_texts(await player.click_component(screen, custom_id))
            self.collect_texts(screen)
        return response

    async def win_game(self, player, board, deal):
        table = Table.from_deck(deal.variant, deal.deck)
        for move in deal.best.line:
            if not table.automatic_move and _find_custom_id("give-up", board):
                cards = [f"card:{board.game_id}:{position}" for position in move.positions]
                assert await self.click_components(player, board, *cards or [move.kind]) is None
            table = table.apply_move(move)

    async def run_scenario(self):
        """Run the walkthrough, and return the won board, its review and the recap."""
        harness, click, run_command = self.harness, self.click_components, self.run_command
        await harness.advance_clock_to("2026-01-04 12:00")  # a Sunday, so that the recap names a champion
        manager, member = harness.add_player("1", manager=True), harness.add_player("2")
        recap_channel = harness.guild.create_text_channel("news")
        for player in (manager, member):
            await harness.store.players.update_preferences(
                player.id, language=self.language, quick_pairs=False
            )
        config_panel = await run_command(manager, "pyramid-admin setup")
        await click(manager, config_panel, "setup::games")
        await click(manager, config_panel, "setup:language", selected_value=self.language)
        await run_command(manager, "pyramid-admin recap", channel=recap_channel)
        for section in ("channels", "recap", "roles"):
            await click(manager, await run_command(manager, "pyramid-admin setup"), f"setup::{section}")
        await click(manager, await run_command(manager, "pyramid-admin setup"), "lobby")

        deal = await harness.enqueue_deal()
        won_board = await run_command(manager, "play")
        await click(member, won_board, "draw")
        await self.win_game(manager, won_board, deal)
        review = await click(manager, won_board, "review")
        await click(manager, await click(manager, review, "review-line"), "review-line")
        await click(manager, await click(manager, won_board, "replay"), "rivals")
        await self._visit_error_paths(member)
        puzzle = await run_command(manager, "puzzle")
        await self.win_game(manager, puzzle, TUTORIAL_PUZZLES[0].deal)
        puzzle = await click(member, await click(manager, puzzle, "puzzle-share"), "puzzle-try")
        await click(member, puzzle, "card", "give-up", "resign", "puzzle-retry", "give-up", "resign")

        daily = await harness.create_daily(seed=1)
        board = await run_command(manager, "daily")
        await self.win_game(manager, board, daily)
        await click(manager, board, "share")
        await click(member, await run_command(member, "daily"), "draw", "give-up", "resign", "share")

        await harness.enqueue_deal(seed=3, grade="medium")
        challenge = await run_command(manager, "challenge", player=member.actor)
        for player in (manager, member):
            await click(player, await click(player, challenge, "join"), "draw", "give-up", "resign")
        self.collect_texts(challenge)

        await harness.advance_clock_to("2026-01-05 01:05")
        (recap,) = map(self.collect_texts, harness.get_channel_messages(recap_channel))
        await click(member, recap, "review-mine", "week")
        await self._visit_panels(manager, member)
        for message in harness.get_channel_messages(harness.channel):
            self.collect_texts(message)
        return won_board, review, recap

    async def _visit_error_paths(self, player):
        click, run_command = self.click_components, self.run_command
        await self.harness.enqueue_deal("standard", grade="expert")
        board = await run_command(player, "play", variant="standard", difficulty="expert")
        await click(player, board, "card", "draw", "undo", "keep", "hint")
        await click(player, board, f"hint:{board.game_id}:1")
        while not _find_custom_id("rewind", board):
            await click(player, board, "draw")
        await click(player, board, "rewind", "hint", "draw")
        await run_command(player, "play", variant="double")
        await click(player, board, "give-up", "resign", "review")
        await run_command(player, "play", deck="7♥ 7♥")
        await run_command(player, "play", deck=format_deck(PACK), variant="apophis")
        await run_command(player, "play", variant="classic", difficulty="easy")

    async def _visit_panels(self, manager, member):
        click, run_command = self.click_components, self.run_command
        for board in LeaderboardKind:
            await run_command(manager, "leaderboard", board=board)
        await run_command(manager, "daily", day="2026-01-04")
        await run_command(manager, "stats")
        help_panel = await run_command(manager, "help")
        for topic in (*HELP_TOPICS, *VARIANTS):
            await click(manager, help_panel, "help", selected_value=topic)
            pages = (
                HELP_TOPICS[topic].build_pages()
                if topic in HELP_TOPICS
                else build_rules_pages(VARIANTS[topic])
            )
            for page in range(1, len(pages)):
                await click(manager, help_panel, f"help-page:{topic}:{page}")
        await click(manager, await run_command(manager, "settings"), "settings")
        await click(
            member, await run_command(member, "settings"), "set:quick_pairs", "set:text_board", "set:hidden"
        )
        for name in ("play", "stats", "leaderboard"):
            await run_command(member, name)
        await click(member, await run_command(member, "data"), "export", "delete", "erase")
        await click(manager, await run_command(manager, "pyramid-admin new-season"), "season")
        for name in ("remove", "restore"):
            await run_command(manager, f"pyramid-admin {name}", player=member.actor)
