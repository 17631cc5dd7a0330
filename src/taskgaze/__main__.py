"""Lets `python -m taskgaze` stand in for the `taskgaze` command."""

from taskgaze.cli.main import main

main()
