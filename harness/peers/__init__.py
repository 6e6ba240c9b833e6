"""Adapters around other libraries: for each task, a file of its name with a table `PEERS`.

Each builds the library's own input untimed, and times only the library's call. The libraries are
imported only in a worker, when they are asked for.
"""
