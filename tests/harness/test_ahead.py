import subprocess
import sys

# In a process of its own, since other tests use kernels too.
LEFT_OUT = """
import importlib, pkgutil
from pdagbench.algorithms.compiled.decorators import _Kernel
from pdagbench.cli import main

main(["compile"], standalone_mode=False)
entries = {}
for layer in "algorithms", "generators", "datasets", "harness":
    package = importlib.import_module(f"pdagbench.{layer}")
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        for name, value in vars(importlib.import_module(module.name)).items():
            if isinstance(value, _Kernel) and value.options.get("nogil"):
                entries[f"{value.__module__}.{name}"] = True in value._forms
print(len(entries) > 50, [name for name, compiled in entries.items() if not compiled])
"""


def test_compile_reaches_every_entry_point():
    printed = subprocess.check_output([sys.executable, "-c", LEFT_OUT], text=True)
    assert printed.splitlines()[-1] == "True []"
