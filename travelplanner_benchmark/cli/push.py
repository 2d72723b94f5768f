"""`travelplanner push`"""

from argparse import ArgumentParser, Namespace

from ..publishing.contents import release_contents
from ..publishing.push import TAG, push
from . import options


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("namespace", help="your user or organisation name on the Hub")
    options.add_source(parser)
    parser.add_argument("--dry-run", action="store_true", help="list the files, and send nothing")
    parser.add_argument("--private", action="store_true", help="create private repositories")
    parser.add_argument("--allow-sample", action="store_true", help="publish the invented sample")
    parser.add_argument("--allow-incomplete", action="store_true", help="publish although a split is missing")
    parser.add_argument("--retag", action="store_true", help="move the release's tag if it is on other content")


def run(arguments: Namespace) -> None:
    repositories = release_contents(
        arguments.namespace,
        arguments.source,
        allow_sample=arguments.allow_sample,
        allow_incomplete=arguments.allow_incomplete,
    )
    if not arguments.dry_run:
        for line in push(repositories, private=arguments.private, retag=arguments.retag):
            print(line, flush=True)
        return
    for repo_id, repo_type, files in repositories:
        print(f"Would publish the {'private ' * arguments.private}{repo_type} {repo_id} as {TAG}:")
        for path, content in sorted(files.items()):
            print(f"  {len(content):>10,}  {path}")
