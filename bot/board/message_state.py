"""The last known content of a board's message, and the lock that serializes its edits."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from ..responses.editing import EditToken
from ..ui.attachments import BOARD_FILENAME
from ..ui.components import ExistingAttachment, hash_components
from .message import BoardMessage


@dataclass
class MessageState:
    edit_token: EditToken | None = None  # of the last interaction that sent or edited the message
    game_id: int | None = None  # of the game that last replaced another in the message
    _components_hash: int | None = None  # a hash saves memory, since thousands of states are cached
    _image_key: object = None
    _attachment_id: int | None = None
    _is_editing: bool = False
    _waiter: asyncio.Future[bool] | None = None

    def is_superseded(self, game_id: int) -> bool:
        """Return whether another game has replaced game `game_id` in the message."""
        return self.game_id not in (None, game_id)

    def is_showing(self, board: BoardMessage) -> bool:
        return self._image_key == board.image_key and self._components_hash == hash_components(
            board.components
        )

    def find_existing_attachment(self, board: BoardMessage) -> ExistingAttachment | None:
        """Return the message's attachment if it is the image of `board`, otherwise None."""
        if self._attachment_id and self._image_key == board.image_key:
            return ExistingAttachment(BOARD_FILENAME, self._attachment_id)
        return None

    def record_content(self, board: BoardMessage | None, attachment_id: int | None = None) -> None:
        """Record that the message shows `board`, which is None if the message's content is unknown.

        `attachment_id` identifies the uploaded board image, if known.
        """
        self._components_hash = hash_components(board.components) if board else None
        self._image_key = board.image_key if board else None
        self._attachment_id = attachment_id

    @asynccontextmanager
    async def acquire_edit_lock(self) -> AsyncIterator[bool]:
        """Serialize edits so that they apply in order, and yield whether the lock was acquired.

        At most one caller waits for the lock. When another caller arrives, the waiting caller immediately
        receives False, because the newer edit already includes the waiting caller's change.
        """
        if self._is_editing:
            self._resolve_waiter(is_acquired=False)
            self._waiter = asyncio.get_running_loop().create_future()
            if not await self._waiter:
                yield False
                return
        self._is_editing = True
        try:
            yield True
        finally:
            self._is_editing = self._resolve_waiter(is_acquired=True)

    def _resolve_waiter(self, *, is_acquired: bool) -> bool:
        """Resume the waiting caller with `is_acquired`. Return False if no caller is waiting."""
        if self._waiter is None or self._waiter.done():
            return False
        self._waiter.set_result(is_acquired)
        return True
