"""A tkinter that records what is drawn, so that turtle programs run with no display and no Tk.

Whoever runs the program plays the user through `tkinter._host`.
"""

from . import _host as _host
from ._canvas import Canvas as Canvas
from ._controls import Button as Button
from ._controls import Checkbutton as Checkbutton
from ._controls import Entry as Entry
from ._controls import Frame as Frame
from ._controls import Label as Label
from ._controls import LabelFrame as LabelFrame
from ._controls import Menu as Menu
from ._controls import Message as Message
from ._controls import Radiobutton as Radiobutton
from ._controls import Scale as Scale
from ._controls import Scrollbar as Scrollbar
from ._errors import TclError as TclError
from ._events import Event as Event
from ._images import PhotoImage as PhotoImage
from ._variables import BooleanVar as BooleanVar
from ._variables import DoubleVar as DoubleVar
from ._variables import IntVar as IntVar
from ._variables import StringVar as StringVar
from ._widget import Misc as Misc
from ._windows import Tk as Tk
from ._windows import Toplevel as Toplevel
from ._windows import Widget as Widget
from ._windows import mainloop as mainloop
from .constants import *

TkVersion = TclVersion = 8.6

# As in tkinter, a star import brings no submodule: `font` may well be the program's own name.
__all__ = [name for name in dir() if not name.startswith("_") and name != "constants"]
