"""The tasks. Each is the `TASK` of the file that has its name."""

from importlib import import_module

from pdagbench.harness.kinds import TaskName
from pdagbench.harness.tasks.task import Task

TASKS: dict[TaskName, Task] = {name: import_module(f"{__name__}.{name}").TASK for name in TaskName}
