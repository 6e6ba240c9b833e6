"""The record of an algorithm, and how a user's function or program becomes one."""
