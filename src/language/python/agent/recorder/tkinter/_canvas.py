"""A canvas that keeps its items and paints nothing."""

from __future__ import annotations

import math

from . import _desktop, _turtles
from ._errors import TclError
from ._events import Bindings
from ._items import Item, flatten
from ._options import checked
from ._viewport import Viewport
from ._widget import no_effect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ._events import Event
    from ._options import Options
    from ._widget import Misc

_OPTION_NAMES = """
background borderwidth closeenough confine cursor height highlightbackground highlightcolor
highlightthickness insertbackground insertborderwidth insertofftime insertontime insertwidth name
offset relief scrollregion selectbackground selectborderwidth selectforeground state takefocus
width xscrollcommand xscrollincrement yscrollcommand yscrollincrement
""".split()  # noqa: SIM905


class Canvas(Viewport):
    def __init__(self, master: Misc | None = None, cnf: Options | None = None, **options: Any):
        super().__init__(master, cnf, **options)
        #: From the bottom of the picture to its top.
        self._items: dict[int, Item] = {}
        self._last_id = 0
        self._tag_bindings: dict[int | str, Bindings] = {}
        self._under_pointer: int | None = None
        self._screen: Any = None
        _desktop.canvases.append(self)

    def _apply(self, options: Options) -> None:
        for name in options:
            if not any(known.startswith(name) for known in _OPTION_NAMES):
                raise TclError(f'unknown option "-{name}"')
        super()._apply(options)

    def _create(self, kind: str, coordinates: tuple[object, ...], options: Options) -> int:
        self._check_alive()
        item = Item(kind, flatten(coordinates), checked(None, options))
        self._last_id += 1
        self._items[self._last_id] = item
        return self._last_id

    def create_arc(self, *coordinates: object, **options: Any) -> int:
        return self._create("arc", coordinates, options)

    def create_image(self, *coordinates: object, **options: Any) -> int:
        # Each turtle screen starts by making its backdrop, so turtle is surely imported by then.
        _turtles.adapt()
        return self._create("image", coordinates, options)

    def create_line(self, *coordinates: object, **options: Any) -> int:
        return self._create("line", coordinates, options)

    def create_oval(self, *coordinates: object, **options: Any) -> int:
        return self._create("oval", coordinates, options)

    def create_polygon(self, *coordinates: object, **options: Any) -> int:
        return self._create("polygon", coordinates, options)

    def create_rectangle(self, *coordinates: object, **options: Any) -> int:
        return self._create("rectangle", coordinates, options)

    def create_text(self, *coordinates: object, **options: Any) -> int:
        return self._create("text", coordinates, options)

    def create_window(self, *coordinates: object, **options: Any) -> int:
        return self._create("window", coordinates, options)

    def find_withtag(self, tag: int | str) -> tuple[int, ...]:
        if self._destroyed:
            self._check_alive()
        if isinstance(tag, int):
            return (tag,) if tag in self._items else ()
        if tag == "current":
            return self.find_withtag(self._under_pointer or 0)
        if str(tag).isdecimal():
            return self.find_withtag(int(tag))
        return tuple(id for id, item in self._items.items() if tag == "all" or tag in item.tags)

    def find_all(self) -> tuple[int, ...]:
        return self.find_withtag("all")

    def _first(self, tag: int | str) -> Item | None:
        ids = self.find_withtag(tag)
        return self._items[ids[0]] if ids else None

    def coords(self, tag: int | str, *coordinates: object) -> list[float]:
        item = self._first(tag)
        if item is not None and coordinates:
            item.place(flatten(coordinates))
        return [] if item is None or coordinates else item.coordinates[:]

    def move(self, tag: int | str, dx: float, dy: float) -> None:
        for id in self.find_withtag(tag):
            item = self._items[id]
            item.place([value + (dx, dy)[at % 2] for at, value in enumerate(item.coordinates)])

    def itemconfigure(self, tag: int | str, cnf: Options | None = None, **options: Any) -> None:
        for id in self.find_withtag(tag):
            self._items[id].configure(checked(cnf, options))

    itemconfig = itemconfigure

    def itemcget(self, tag: int | str, option: str) -> str:
        item = self._first(tag)
        return "" if item is None else str(item.options.get(option, ""))

    def gettags(self, tag: int | str) -> tuple[str, ...]:
        item = self._first(tag)
        return () if item is None else tuple(item.tags)

    def type(self, tag: int | str) -> str | None:
        item = self._first(tag)
        return None if item is None else item.kind

    def bbox(self, *tags: int | str) -> tuple[int, int, int, int] | None:
        items = [self._items[id] for tag in tags for id in self.find_withtag(tag)]
        points = [point for item in items for point in item.outline()]
        if not points:
            return None
        xs, ys = zip(*points)
        margin = math.ceil(max(item.pen_width() for item in items) / 2) or 1
        left, top, right, bottom = round(min(xs)), round(min(ys)), round(max(xs)), round(max(ys))
        return left - margin, top - margin, right + margin, bottom + margin

    def delete(self, *tags: int | str) -> None:
        for tag in tags:
            for id in self.find_withtag(tag):
                del self._items[id]
                self._tag_bindings.pop(id, None)

    def tag_raise(self, tag: int | str, above: int | str | None = None) -> None:
        if above is None:
            for id in self.find_withtag(tag):
                self._items[id] = self._items.pop(id)
        else:
            self._restack(tag, self._height_of(above, -1) + 1)

    def tag_lower(self, tag: int | str, below: int | str | None = None) -> None:
        self._restack(tag, 0 if below is None else self._height_of(below, 0))

    def _height_of(self, tag: int | str, which: int) -> int:
        ids = self.find_withtag(tag)
        if not ids:
            raise TclError(f'tagOrId "{tag}" doesn\'t match any items')
        return list(self._items).index(ids[which])

    def _restack(self, tag: int | str, height: int) -> None:
        moved = dict.fromkeys(self.find_withtag(tag))
        order = list(self._items)
        lower = [id for id in order[:height] if id not in moved]
        upper = [id for id in order[height:] if id not in moved]
        self._items = {id: self._items[id] for id in (*lower, *moved, *upper)}

    def tag_bind(
        self,
        tag: int | str,
        sequence: str | None = None,
        func: Callable[[Event], object] | None = None,
        add: object = None,
    ) -> str:
        return self._bindings_of(tag).bind(sequence, func, add)

    def tag_unbind(self, tag: int | str, sequence: str, funcid: str | None = None) -> None:
        self._bindings_of(tag).unbind(sequence)

    def _bindings_of(self, tag: int | str) -> Bindings:
        self._check_alive()
        # A compound turtle shape is a list of items, which Tk takes for one tag that nothing has.
        return self._tag_bindings.setdefault(tag if isinstance(tag, int) else str(tag), Bindings())

    def _point(self, event: Event) -> None:
        """Give a mouse event to the item under the pointer, and then to the canvas itself."""
        if self._destroyed:
            return
        event.widget = self
        # While a button is held, the item that was pressed keeps the pointer.
        if self._tag_bindings and not event.state:
            x, y = self.canvasx(event.x), self.canvasy(event.y)
            hits = (id for id in reversed(self._items) if self._items[id].is_hit(x, y))
            self._under_pointer = next(hits, None)
        id = self._under_pointer
        if id is not None and id in self._items:
            for tag in ("all", *self._items[id].tags, id):
                if tag in self._tag_bindings and self._tag_bindings[tag].fire(event):
                    break
        self._deliver(event)

    postscript = no_effect
