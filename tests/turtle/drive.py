"""Runs a turtle program, plays the user, and prints the window as JSON.

    drive.py recorded PROGRAM
    xvfb-run -a -s "-screen 0 1920x1080x24" python3 drive.py real PROGRAM

Both must print the same. The program lists what the user does in comments:

    # event: click X Y [BUTTON]
    # event: drag X Y X Y ...
    # event: press KEYSYM
    # event: wait MILLISECONDS    (long enough for every timer to run out)
    # answer: TEXT                (for the next dialog; once none is left, dialogs are cancelled)
"""

from __future__ import annotations

import contextlib
import importlib
import io
import json
import runpy
import sys
from pathlib import Path
from typing import Any

RECORDER = Path(__file__).resolve().parents[2] / "src/language/python/agent/recorder"

Point = tuple[float, float]
Data = dict[str, Any]


class User:
    """The script of a program, and what came of playing it."""

    def __init__(self, source: str) -> None:
        self.events = [line.split() for line in comments(source, "# event:")]
        self.answers = comments(source, "# answer:")
        self.prompts: list[str] = []
        self.errors: list[str] = []
        self.message_boxes = 0

    def ask(self, prompt: str) -> str | None:
        self.prompts.append(prompt)
        return self.answers.pop(0) if self.answers else None

    def tell(self, *text: object, **options: object) -> None:
        self.message_boxes += 1

    def failed(self, error: BaseException) -> None:
        self.errors.append(type(error).__name__)

    def play(self, window: Any) -> None:
        while self.events and not window.closed():
            action, *words = self.events.pop(0)
            if action == "press":
                window.press(words[0])
            elif action == "wait":
                window.advance(int(words[0]))
            elif action == "click":
                window.drag(pairs(words[:2]), int(words[2]) if words[2:] else 1)
            elif action == "drag":
                window.drag(pairs(words), 1)
            else:
                raise SystemExit(f"unknown event: {action}")


def recorded_window(user: User) -> Any:
    sys.path.insert(0, str(RECORDER))
    host: Any = importlib.import_module("tkinter._host")
    host.mainloop = lambda: user.play(host)
    host.ask, host.tell, host.failed = user.ask, user.tell, user.failed
    return host


class RealWindow:
    """Real Tk behind the interface of the recorder's host, sharing no code with it."""

    def __init__(self, user: User) -> None:
        self.user = user
        self.last_picture: Data | None = None
        self.turtle: Any = importlib.import_module("turtle")
        tkinter: Any = importlib.import_module("tkinter")
        dialogs: Any = importlib.import_module("tkinter.simpledialog")
        messagebox: Any = importlib.import_module("tkinter.messagebox")
        destroy = self.turtle._Screen._destroy

        def keep_picture_and_destroy(screen: Any) -> None:
            self.last_picture = {**self.snapshot(), "closed": True, "listening": False}
            destroy(screen)

        self.turtle._Screen._destroy = keep_picture_and_destroy
        self.turtle.TurtleScreenBase.mainloop = lambda screen: user.play(self)
        # Every frame is still drawn. Only the pauses between them go.
        self.turtle.TurtleScreenBase._delay = lambda screen, delay: None
        tkinter.Tk.report_callback_exception = lambda root, kind, error, trace: user.failed(error)
        dialogs.Dialog.wait_window = lambda dialog, window: self.answer(dialog)
        messagebox._show = user.tell

    @property
    def screen(self) -> Any:
        return self.turtle.Turtle._screen

    @property
    def canvas(self) -> Any:
        return self.screen.cv._canvas

    def closed(self) -> bool:
        return self.screen is None

    def answer(self, dialog: Any) -> None:
        while dialog.winfo_exists():
            text = self.user.ask(dialog.prompt)
            if text is None:
                dialog.cancel()
            else:
                dialog.entry.insert(0, text)
                dialog.ok()
                if dialog.winfo_exists():
                    dialog.entry.delete(0, "end")

    def send(self, sequence: str, **fields: object) -> None:
        if not self.closed():
            self.canvas.event_generate(sequence, **fields)
        if not self.closed():
            self.canvas.update()

    def drag(self, path: list[Point], button: int) -> None:
        self.canvas.update()
        pixels = [
            {
                "x": round(x * self.screen.xscale - self.canvas.canvasx(0)),
                "y": round(-y * self.screen.yscale - self.canvas.canvasy(0)),
            }
            for x, y in path
        ]
        held = 128 << button
        self.send("<Motion>", **pixels[0])
        self.send(f"<ButtonPress-{button}>", **pixels[0])
        for pixel in pixels[1:]:
            self.send("<Motion>", state=held, **pixel)
        self.send(f"<ButtonRelease-{button}>", state=held, **pixels[-1])

    def press(self, key: str) -> None:
        *modifiers, keysym = key.split("-")
        for kind in ("KeyPress", "KeyRelease"):
            if not self.closed():
                # Xvfb has no window manager to activate the window. Tk routes the key from there.
                self.canvas.update()
                self.canvas.tk.call("focus", "-force", self.canvas.focus_lastfor())
            self.send("<{}>".format("-".join([*modifiers, kind, keysym])))

    def advance(self, milliseconds: int) -> None:
        # Waiting for the timers, not for a time, keeps a slow machine from changing the result.
        while not self.closed() and self.canvas.tk.call("after", "info"):
            self.canvas.tk.dooneevent()

    def snapshot(self) -> Data:
        if self.closed() and self.last_picture is not None:
            return self.last_picture
        root = self.canvas.winfo_toplevel()
        shapes = [turtle.turtle._item for turtle in self.screen.turtles()]
        cursors = [id for shape in shapes for id in (shape if isinstance(shape, list) else [shape])]
        items = [self.describe(id) for id in self.canvas.find_all() if id not in cursors]
        return {
            "title": root.title(),
            "cursor": self.canvas["cursor"] or root["cursor"],
            "width": root.winfo_width(),
            "height": root.winfo_height(),
            "background": self.color(self.canvas["background"]),
            "closed": False,
            "listening": self.canvas.focus_lastfor() is self.canvas,
            "scale": [self.screen.xscale, self.screen.yscale],
            "items": [item for item in items if item],
        }

    def color(self, name: str) -> str | None:
        return "#" + bytes(c >> 8 for c in self.canvas.winfo_rgb(name)).hex() if name else None

    def describe(self, id: int) -> Data | None:
        kind = self.canvas.type(id)
        options = {name: str(entry[-1]) for name, entry in self.canvas.itemconfigure(id).items()}
        fill, outline = self.color(options.get("fill", "")), self.color(options.get("outline", ""))
        if fill is None and outline is None:
            return None
        pixels = pairs(self.canvas.coords(id))
        if kind == "text":
            # turtle writes one pixel to the left of where it stands.
            pixels = [(x + 1, y) for x, y in pixels]
        elif kind == "rectangle":
            (left, top), (right, bottom) = pixels
            pixels = [(left, top), (right, top), (right, bottom), (left, bottom)]
        points = [(x / self.screen.xscale, -y / self.screen.yscale) for x, y in pixels]
        if kind == "text":
            size = int(self.canvas.tk.splitlist(self.canvas.itemcget(id, "font"))[1])
            return {**options, "kind": kind, "at": points[0], "color": fill, "size": size}
        width = max(float(options["width"]), 1)
        if kind == "line":
            return {"kind": kind, "points": points, "color": fill, "width": width}
        paint = {"fill": fill, "outline": outline, "width": width}
        return {"kind": "polygon", "points": points, **paint}


def comments(source: str, prefix: str) -> list[str]:
    return [line[len(prefix) :].strip() for line in source.splitlines() if line.startswith(prefix)]


def pairs(numbers: list[Any]) -> list[Point]:
    return [(float(x), float(y)) for x, y in zip(numbers[::2], numbers[1::2])]


def tidy(points: list[Point]) -> list[Point]:
    """Rounded, and without repeats. Rounding twice makes both sides break ties alike."""
    rounded = [(round(round(x, 6), 3) + 0.0, round(round(y, 6), 3) + 0.0) for x, y in points]
    return [point for at, point in enumerate(rounded) if at == 0 or point != rounded[at - 1]]


def summary(snapshot: Data) -> Data:
    lines, fills, texts = [], [], []
    for layer, item in enumerate(snapshot["items"]):
        points = tidy(item.get("points") or [item["at"]])
        if item["kind"] == "text":
            look = {name: item[name] for name in ("text", "color", "size", "anchor")}
            texts.append({"layer": layer, "at": points[0], **look})
        elif item["kind"] == "polygon":
            ring = points[:-1] if points[0] == points[-1] else points
            paint = {
                "fill": item["fill"],
                "outline": item["outline"],
                "width": float(item["width"]),
            }
            fills.append({"layer": layer, "points": ring, **paint})
        else:
            width = float(item.get("width") or item["diameter"])
            lines.append({"layer": layer, "points": points, "color": item["color"], "width": width})
    names = ("title", "cursor", "width", "height", "background", "closed", "listening", "scale")
    return {
        **{name: snapshot[name] for name in names},
        "lines": lines,
        "fills": fills,
        "texts": texts,
    }


def main() -> None:
    if len(sys.argv) != 3 or sys.argv[1] not in ("real", "recorded"):
        raise SystemExit("usage: drive.py real|recorded PROGRAM")
    _, mode, program = sys.argv
    user = User(Path(program).read_text(encoding="utf-8"))
    window = RealWindow(user) if mode == "real" else recorded_window(user)
    with contextlib.redirect_stdout(io.StringIO()) as output:
        runpy.run_path(program, run_name="__main__")
    dialogue = {"prompts": user.prompts, "message_boxes": user.message_boxes, "errors": user.errors}
    result = {**summary(window.snapshot()), **dialogue, "output": output.getvalue().splitlines()}
    print(json.dumps(result, indent=1))


if __name__ == "__main__":
    main()
