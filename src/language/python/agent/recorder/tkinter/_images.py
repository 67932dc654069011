"""Images, of which only the size is kept: it decides where a click hits one."""

from __future__ import annotations

from ._errors import TclError
from ._widget import no_effect


class PhotoImage:
    def __init__(
        self, *, file: str | None = None, width: int = 0, height: int = 0, **options: object
    ) -> None:
        self._width, self._height = (width, height) if file is None else _size_of_file(file)

    def width(self) -> int:
        return self._width

    def height(self) -> int:
        return self._height

    def subsample(self, x: int, y: int = 0) -> PhotoImage:
        return PhotoImage(width=-(-self._width // x), height=-(-self._height // (y or x)))

    def zoom(self, x: int, y: int = 0) -> PhotoImage:
        return PhotoImage(width=self._width * x, height=self._height * (y or x))

    blank = put = no_effect


def _size_of_file(path: str) -> tuple[int, int]:
    try:
        with open(path, "rb") as file:
            header = file.read(24)
    except OSError as error:
        raise TclError(f'couldn\'t open "{path}": {str(error.strerror).lower()}') from None
    if header.startswith(b"GIF8"):
        return int.from_bytes(header[6:8], "little"), int.from_bytes(header[8:10], "little")
    if header.startswith(b"\x89PNG"):
        return int.from_bytes(header[16:20], "big"), int.from_bytes(header[20:24], "big")
    raise TclError(f'couldn\'t recognize data in image file "{path}"')
