"""Moves files between folders by copying them, for the first Landlock, which lets none be moved."""

from __future__ import annotations

import errno
import os

from .builtin import BuiltIn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_real_rename = os.rename


def install() -> None:
    vars(os).update({name: BuiltIn(name, _rename) for name in ("rename", "replace")})


def _rename(src: Any, dst: Any, *, src_dir_fd: Any = None, dst_dir_fd: Any = None) -> None:
    try:
        _real_rename(src, dst, src_dir_fd=src_dir_fd, dst_dir_fd=dst_dir_fd)
    except OSError as error:
        if error.errno != errno.EXDEV or (src_dir_fd, dst_dir_fd) != (None, None):
            raise
    else:
        return
    _move(os.fsdecode(src), os.fsdecode(dst))


def _move(source: str, target: str) -> None:
    import shutil

    if os.path.realpath(target).startswith(os.path.realpath(source) + os.sep):
        raise OSError(errno.EINVAL, os.strerror(errno.EINVAL), source, None, target)
    is_folder = os.path.isdir(source) and not os.path.islink(source)
    # A last rename within the folder replaces the target, or fails, just as the real one would.
    draft = os.path.join(os.path.dirname(target.rstrip(os.sep)), ".moving")
    remove: Any = shutil.rmtree if is_folder else os.remove
    if is_folder:
        shutil.copytree(source, draft, symlinks=True)
    else:
        shutil.copyfile(source, draft, follow_symlinks=False)
    try:
        _real_rename(draft, target)
    except OSError as error:
        remove(draft)
        raise OSError(error.errno, error.strerror, source, None, target) from None
    remove(source)
