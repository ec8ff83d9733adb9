"""The routes by which files are dropped, and their results fetched."""

import threading

from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response

from cheney.home.drop_folder import MAX_FILE_BYTES, MAX_FILES, DropFolder, delete_abandoned_folders
from cheney.home.drop_report import DropReport
from cheney.home.drops import DropOptions, DropReader
from cheney.tricks.errors import CheneyError
from cheney.web.channel import CommandError
from cheney.web.server import Server
from cheney.web.uploads import pieces

_GONE = "Those files are gone. Drop them again."


class Drops:
    """Holds the latest drop, until the next one or `discard`."""

    def __init__(self, server: Server, prefix: str) -> None:
        self._folder: DropFolder | None = None
        self._reader: DropReader | None = None
        self._notes: list[str] = []
        self._lock = threading.RLock()
        delete_abandoned_folders()
        server.post(f"{prefix}/drop/new", self._begin)
        server.post(f"{prefix}/drop", self._take_file)
        server.get(f"{prefix}/read/{{name}}", self._give_file)

    @property
    def report(self) -> DropReport | None:
        """None until the files have been copied, and their reading has begun."""
        return reader.report if (reader := self._reader) else None

    def read(self, options: DropOptions, uncopied: list[str]) -> None:
        """Read the files afresh. `uncopied` says why any more of them did not arrive."""
        with self._lock:
            if self._folder is None:
                raise CommandError(_GONE)
            if self._reader:
                self._reader.stop()
            self._notes += uncopied
            self._reader = DropReader(self._folder, options, self._notes)

    def discard(self) -> None:
        """Stop reading, and delete the copies."""
        with self._lock:
            reader, folder = self._reader, self._folder
            self._reader, self._folder, self._notes = None, None, []
            if reader:
                reader.stop()
            if folder:
                folder.delete()

    def _begin(self, _: Request) -> Response:
        with self._lock:
            self.discard()
            try:
                self._folder = DropFolder()
            except OSError as error:
                raise CheneyError(f"The files cannot be copied: {error.strerror}.") from error
        return JSONResponse({"limit": MAX_FILES})

    async def _take_file(self, request: Request) -> Response:
        if (folder := self._folder) is None:
            raise CommandError(_GONE)
        refusal = f"It is larger than {MAX_FILE_BYTES // 10**9} GB. Trim it first."
        try:
            with folder.new_file(request.query_params.get("name", "")) as file:
                async for piece in pieces(request, MAX_FILE_BYTES, refusal):
                    file.write(piece)
        except OSError as error:
            raise CheneyError(f"It cannot be copied: {error.strerror}.") from error
        return Response(status_code=204)

    def _give_file(self, request: Request) -> Response:
        made = {path.name: path for path in self._folder.outputs.iterdir()} if self._folder else {}
        if (path := made.get(request.path_params["name"])) is None:
            raise CommandError(_GONE)
        # A report states its own policy, which admits the script that it holds.
        return FileResponse(path, headers={"Content-Security-Policy": "frame-ancestors 'none'"})
