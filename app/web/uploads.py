"""Reading what a page sends, up to a limit."""

from collections.abc import AsyncIterator

from starlette.exceptions import HTTPException
from starlette.requests import Request


async def pieces(request: Request, limit: int, refusal: str) -> AsyncIterator[bytes]:
    """The body of a request. Past `limit` bytes, declared or sent, it is answered with 413."""
    if int(request.headers.get("content-length", 0)) > limit:
        raise HTTPException(413, refusal)
    async for piece in request.stream():
        limit -= len(piece)
        if limit < 0:
            raise HTTPException(413, refusal)
        yield piece


async def read_body(request: Request, limit: int, refusal: str) -> bytes:
    """The same body, whole."""
    return b"".join([piece async for piece in pieces(request, limit, refusal)])
