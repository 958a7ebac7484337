"""Discord's error responses."""


class ApiError(Exception):
    """An error response that a correct bot can also receive."""

    def __init__(self, status, code, message):
        super().__init__(message)
        self.status, self.code = status, code
        self.fields, self.headers = {}, {}


class ProtocolViolationError(ApiError):
    """An error response caused by an invalid request, which a correct bot never sends."""

    def __init__(self, message, status=400, code=50035):
        super().__init__(status, code, message)


def require_condition(condition, message):
    if not condition:
        raise ProtocolViolationError(message)
