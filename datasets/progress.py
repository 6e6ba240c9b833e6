"""The progress bar of the long commands."""

import threading

from tqdm import tqdm


class Progress(tqdm):  # type: ignore[type-arg]
    """With a lock for threads only. From Python 3.14, tqdm's own lock starts a helper process."""


Progress.set_lock(threading.RLock())
