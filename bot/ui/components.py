"""Message payloads, and builders of the `discord.ui` items that they contain."""

import io
import random
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import batched
from typing import Any, NamedTuple

import discord
from discord import ButtonStyle, ui

from locales import _
from locales.catalogues import get_language_codes, load_language

from .custom_id_codec import CustomId

type Component = ui.Item[Any]

MAX_SELECT_OPTIONS = 25
MAX_BUTTONS_PER_ROW = 5  # Discord's limit, and the number of emoji buttons that fit a phone
LABELED_BUTTONS_PER_ROW = 3  # Discord wraps a row that is too wide
UNSET_OPTION_VALUE = "-"  # the select option that represents None
NO_MENTIONS = discord.AllowedMentions.none()

_CUSTOM_EMOJI_PATTERN = re.compile(r"<:(\w+):\d+>")


class EmojiButton(ui.Button[Any]):
    """A button that shows only an emoji. `fallback_label` replaces a custom emoji that Discord rejects."""

    def __init__(self, emoji: discord.PartialEmoji | str, fallback_label: str, **options: Any) -> None:
        super().__init__(emoji=emoji, **options)
        self.fallback_label = fallback_label


class NewAttachment(NamedTuple):
    filename: str
    data: bytes


class ExistingAttachment(NamedTuple):
    """An attachment that a message already has. An edit must list its id to refer to it by filename."""

    filename: str
    id: int

    def to_dict(self) -> dict[str, str]:
        """Serialize this attachment in the format of `discord.Attachment.to_dict`.

        discord.py doesn't create a `discord.Attachment` for an image inside a component.
        """
        return {"id": str(self.id), "filename": self.filename}


class MessagePayload(NamedTuple):
    components: list[Component]
    attachments: tuple[NewAttachment | ExistingAttachment, ...] = ()
    text_fallback: Callable[[], MessagePayload] | None = None  # used if Discord rejects the attachments
    allowed_mentions: discord.AllowedMentions = NO_MENTIONS
    is_plain_content: bool = False  # sent without Components V2; see `build_notification`

    @property
    def has_custom_emoji(self) -> bool:
        return any(_has_custom_emoji(button) for button in _iter_buttons(self.components))

    def strip_custom_emoji(self) -> MessagePayload:
        """Return a copy in which labels replace the custom emoji, including in the text fallback."""
        labels = {
            # A sentence names a button without its count, as in "Draw" for "Draw (24)".
            button.emoji.name: button.fallback_label.partition(" (")[0]
            for button in _iter_buttons(self.components)
            if isinstance(button, EmojiButton) and button.emoji
        }
        build_fallback = self.text_fallback
        return self._replace(
            components=[_replace_custom_emoji(component, labels) for component in self.components],
            text_fallback=build_fallback and (lambda: build_fallback().strip_custom_emoji()),
        )

    def to_send_kwargs(self) -> dict[str, Any]:
        """Return the keyword arguments for any of discord.py's send methods."""
        kwargs = {"files": self._to_discord_files(), "allowed_mentions": self.allowed_mentions}
        if self.is_plain_content:
            text, *rows = self.components
            assert isinstance(text, ui.TextDisplay)
            return kwargs | {"content": text.content, "view": _build_components_v1_view(rows)}
        return kwargs | {"view": _populate_view(ui.LayoutView(), self.components)}

    def to_edit_kwargs(self) -> dict[str, Any]:
        """Return the keyword arguments for discord.py's edit methods, which also remove unused attachments.

        An edit always uses Components V2, since it triggers no push notification. Discord then requires the
        message's plain content to be cleared.
        """
        return {
            "content": None,
            "attachments": self._to_discord_files(),
            "allowed_mentions": self.allowed_mentions,
            "view": _populate_view(ui.LayoutView(), self.components),
        }

    def _to_discord_files(self) -> list[discord.File | ExistingAttachment]:
        return [
            discord.File(io.BytesIO(file.data), file.filename) if isinstance(file, NewAttachment) else file
            for file in self.attachments
        ]


def build_text_message(text: str, *buttons: Component) -> MessagePayload:
    return MessagePayload([build_text_display(text), *build_rows(buttons)])


def build_notification(
    text: str, *buttons: Component, user_ids: Iterable[int] = (), role_ids: Iterable[int] = ()
) -> MessagePayload:
    """Build a message that pings `user_ids` and `role_ids`.

    `text` must contain those mentions and be at most 2,000 characters. It is sent as plain content, because
    push notifications don't display the text of Components V2 messages.
    """
    mentions = discord.AllowedMentions(
        everyone=False,
        users=[discord.Object(user_id) for user_id in user_ids],
        roles=[discord.Object(role_id) for role_id in role_ids],
        replied_user=False,
    )
    return build_text_message(text, *buttons)._replace(allowed_mentions=mentions, is_plain_content=True)


def build_confirmation(
    title: str, *details: Component, confirm_button: Component, cancel_button: Component
) -> MessagePayload:
    """Build a prompt with `title`, `confirm_button`, `details` and `cancel_button`, in that order.

    `confirm_button` is near the top, so that a double tap on the button that opened the prompt can't confirm.
    """
    return MessagePayload(
        [build_text_display(title), build_row(confirm_button), *details, build_row(cancel_button)]
    )


def build_text_display(*lines: str, component_id: int | None = None) -> Component:
    """Build a text display of the non-empty `lines`."""
    return ui.TextDisplay(_force_text_presentation("\n".join(filter(None, lines))), id=component_id)


def build_media_gallery(filename: str, alt_text: str) -> Component:
    return ui.MediaGallery(discord.MediaGalleryItem(f"attachment://{filename}", description=alt_text))


def build_thumbnail_section(text_display: Component, filename: str, alt_text: str) -> Component:
    """Build a section that shows the image `filename` as a thumbnail beside `text_display`."""
    return ui.Section(text_display, accessory=ui.Thumbnail(f"attachment://{filename}", description=alt_text))


def build_file_component(filename: str) -> Component:
    return ui.File(f"attachment://{filename}")


def build_button(
    label: str,
    custom_id: CustomId,
    style: ButtonStyle = ButtonStyle.secondary,
    *,
    enabled: bool = True,
    emoji: discord.PartialEmoji | str | None = None,
) -> Component:
    """Build a button that shows `emoji` if given, and `label` otherwise."""
    label = _force_text_presentation(label)
    if emoji:
        return EmojiButton(emoji, label, custom_id=str(custom_id), style=style, disabled=not enabled)
    return ui.Button(label=label, custom_id=str(custom_id), style=style, disabled=not enabled)


def build_row(*items: Component) -> Component:
    return ui.ActionRow(*items)


def build_rows(
    buttons: Iterable[Component], buttons_per_row: int = LABELED_BUTTONS_PER_ROW
) -> list[Component]:
    return [build_row(*batch) for batch in batched(buttons, buttons_per_row, strict=False)]


def build_select(
    custom_id: CustomId, placeholder: str, labels_by_value: Mapping[str, str], selected_value: str
) -> Component:
    """Build a row with one select menu. Screen readers announce `placeholder` as its name."""
    options = [
        discord.SelectOption(label=label, value=value, default=value == selected_value)
        for value, label in labels_by_value.items()
    ]
    return build_row(
        ui.Select(
            custom_id=str(custom_id), placeholder=placeholder, options=options, id=_generate_select_id()
        )
    )


def build_language_select(custom_id: CustomId, unset_label: str, selected_code: str | None) -> Component:
    """Build a language menu whose first option, `unset_label`, clears the language."""
    names = {code: load_language(code).name for code in get_language_codes()[: MAX_SELECT_OPTIONS - 1]}
    labels_by_value = {UNSET_OPTION_VALUE: unset_label} | names
    return build_select(custom_id, _("Language"), labels_by_value, selected_code or UNSET_OPTION_VALUE)


def build_channel_select(
    custom_id: CustomId,
    placeholder: str,
    channel_types: list[discord.ChannelType],
    selected_ids: list[int],
    max_values: int,
) -> Component:
    select = ui.ChannelSelect[Any](
        custom_id=str(custom_id),
        placeholder=placeholder,
        channel_types=channel_types,
        default_values=[discord.Object(channel_id) for channel_id in selected_ids],
        min_values=0,
        max_values=max_values,
        id=_generate_select_id(),
    )
    return build_row(select)


def get_custom_emoji(name: str, emoji_ids: Mapping[str, int]) -> discord.PartialEmoji | None:
    return discord.PartialEmoji(name=str(name), id=emoji_ids[name]) if name in emoji_ids else None


def get_image_attachment_id(message: object) -> int | None:
    """Return the attachment id of the first gallery image, which Discord omits from `message.attachments`."""
    for component in getattr(message, "components", ()):
        if isinstance(component, discord.MediaGalleryComponent):
            return component.items[0].media.attachment_id
    return None


def list_custom_ids(message: discord.Message) -> list[str | None]:
    """Return the custom id of each item in the rows of the fetched `message`."""
    rows = (row for row in message.components if isinstance(row, discord.ActionRow))
    return [item.custom_id for row in rows for item in row.children]


def get_button_row_index(components: Iterable[Component], custom_id: CustomId) -> int:
    """Return the index in `components` of the row that contains the button `custom_id`."""
    return next(
        index
        for index, component in enumerate(components)
        if any(button.custom_id == str(custom_id) for button in _iter_buttons([component]))
    )


def hash_components(components: Iterable[Component]) -> int:
    """Hash the text displays and buttons in `components` by value. `discord.ui` items compare by identity."""
    values = list[object]()
    for component in components:
        if isinstance(component, ui.TextDisplay):
            values.append(component.content)
        else:
            buttons = _iter_buttons([component])
            values.append(tuple((b.custom_id, b.label, b.emoji, b.style, b.disabled) for b in buttons))
    return hash(tuple(values))


def _populate_view[ViewT: ui.View | ui.LayoutView](view: ViewT, items: Iterable[Component]) -> ViewT:
    """Add `items` to `view` and stop `view`, so that discord.py doesn't store it.

    The router dispatches the component interactions instead.
    """
    for item in items:
        view.add_item(item)
    view.stop()
    return view


def _build_components_v1_view(rows: list[Component]) -> ui.View:
    """Build a view of the buttons in `rows` that doesn't require Components V2."""
    for row_index, row in enumerate(rows):
        for button in _iter_buttons([row]):
            button.row = row_index
    return _populate_view(ui.View(), _iter_buttons(rows))


def _iter_buttons(components: Iterable[Component]) -> Iterator[ui.Button[Any]]:
    for component in components:
        if isinstance(component, ui.ActionRow):
            yield from (child for child in component.children if isinstance(child, ui.Button))


def _has_custom_emoji(button: ui.Button[Any]) -> bool:
    return button.emoji is not None and button.emoji.is_custom_emoji()


def _replace_custom_emoji(component: Component, labels_by_emoji_name: Mapping[str, str]) -> Component:
    """Return a copy of `component` with its custom emoji replaced from `labels_by_emoji_name`."""
    match component:
        case ui.ActionRow():
            return build_row(
                *(_replace_custom_emoji(item, labels_by_emoji_name) for item in component.children)
            )
        case EmojiButton(custom_id=custom_id, style=style, disabled=disabled) if _has_custom_emoji(component):
            return ui.Button(
                label=component.fallback_label, custom_id=custom_id, style=style, disabled=disabled
            )
        case ui.TextDisplay():
            content = _CUSTOM_EMOJI_PATTERN.sub(
                lambda match: f"**{labels_by_emoji_name.get(match[1], '')}**", component.content
            )
            return ui.TextDisplay(content, id=component.id)
    return component


def _generate_select_id() -> int:
    """Generate a random component id, so that no client has a cached selection for it.

    A client may cache a menu's last selection by component id and display that selection instead of the
    stored value. By default, Discord assigns ids by position.
    """
    return random.randrange(1, 2**31)


def _force_text_presentation(text: str) -> str:
    """Append U+FE0E to the black suit symbols in `text`, to select their text presentation.

    Mobile clients otherwise render them as emoji, which are invisible on a dark theme.
    """
    return text.replace("♣", "♣\ufe0e").replace("♠", "♠\ufe0e")
