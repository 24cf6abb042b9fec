"""The cases of test_limits.py for the training environments."""
from capped import passes


@passes("boards in a batch")
def batch_boards(capped):
    return capped.run("env", "go", "boards=1048577", status=2)


@passes("memory of a batch")
def batch_memory(capped):
    return capped.run("env", "go", "boards=1048576", "size=25", "history=32", status=2)


@passes("threads of a batch")
def batch_threads(capped):
    return capped.run("env", "go", "threads=257", status=2)


@passes("positions observed")
def history(capped):
    return capped.run("env", "go", "history=33", status=2)


@passes("lines of a Match-3 board")
def match3_board(capped):
    return capped.run("env", "match3", "rows=65", status=2)
