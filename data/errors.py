class UnusableDatabaseError(Exception):
    """A fatal database error, whose one-line message gives the operator the cause and the remedy."""


class ConflictError(Exception):
    """A write that lost a race with another interaction or process and changed nothing. Reload and retry."""


def summarize_error(error: BaseException) -> str:
    """Return the first line of the message of `error`, with its whitespace normalized."""
    message = getattr(error, "strerror", None) or str(error)
    return " ".join(message.partition("\n")[0].split()) or "no answer"
