"""Runs the command that a parsed line names."""

from argparse import Namespace
from importlib import import_module


def run_command(arguments: Namespace) -> int:
    """Each command's module is loaded only when it runs: Qt and the model SDK are slow to import."""
    module, _, function = arguments.run.partition(":")
    return int(getattr(import_module(f"app.cli.{module}"), function)(arguments))
