"""The tasks. Each is the `TASK` of the file that has its name."""

from importlib import import_module, util

from pdagbench.harness.kinds import TaskName
from pdagbench.harness.tasks.task import Task

TASKS: dict[TaskName, Task] = {
    name: import_module(f"{__name__}.{name}").TASK
    for name in TaskName
    if util.find_spec(f"{__name__}.{name}")
}
