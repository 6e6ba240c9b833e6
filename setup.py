"""Builds in a fresh folder: setuptools would reuse `build/`, and ship files deleted since."""

from tempfile import TemporaryDirectory

from setuptools import setup

with TemporaryDirectory() as folder:
    setup(options={"build": {"build_base": folder}})
