"""Why a file cannot be opened. Each message follows the file's name."""


class Unreadable(Exception):
    pass


def damaged(detail: str) -> Unreadable:
    return Unreadable(f"is damaged: {detail}. Open another copy of it.")


def newer(detail: str) -> Unreadable:
    return Unreadable(
        f"was saved by a newer version of Perceptron Lab: {detail}. Update the program to open it."
    )
