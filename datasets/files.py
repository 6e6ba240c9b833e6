"""Writing a file so that a failure leaves the old one as it was."""

import errno
import os
import shutil
import uuid
from pathlib import Path


def write_atomically(path: str | Path, data: bytes) -> None:
    """Replace a file in one step, keeping its permissions and any link to it."""
    path = Path(path)
    if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
        path.write_bytes(data)
        return
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                if not os.access(target, os.W_OK):  # a rename would ignore this
                    raise OSError(errno.EACCES, os.strerror(errno.EACCES))
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)
