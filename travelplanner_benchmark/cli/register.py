"""`travelplanner register`"""

from argparse import ArgumentParser, Namespace

from ..publishing import register, unregister


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--undo", action="store_true", help="remove what `register` wrote")


def run(arguments: Namespace) -> None:
    if arguments.undo:
        print(f"Removed {removed}" if (removed := unregister()) else "Nothing was registered.")
    else:
        print(f"Wrote {register()}")
        print('evaluate.load("travelplanner") now works from any folder. To undo: travelplanner register --undo')
