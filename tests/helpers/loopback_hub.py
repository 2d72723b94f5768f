"""A stand-in for the Hugging Face Hub on loopback, with as much of its API as the real clients use here."""

import base64
import hashlib
import json
import os
import re
import subprocess
import sys
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import yaml

TOKEN = "hf_loopbackTestTokenThatMustNeverBePrinted"
EXPIRED_TOKEN = "hf_loopbackTestTokenThatHasExpired"

_REPO = r"/(?P<kind>dataset|space)s/(?P<name>[^/]+/[^/]+)"


@dataclass
class Repo:
    private: bool = False
    sdk: str | None = None
    commits: dict = field(default_factory=dict)  # sha: {path: content}, oldest first
    tags: dict = field(default_factory=dict)

    @property
    def head(self):
        return list(self.commits)[-1]

    @property
    def files(self):
        return self.commits[self.head]

    def commit(self, files, sha=None):
        sha = sha or hashlib.sha1(os.urandom(20)).hexdigest()
        self.commits[sha] = files
        return sha

    def sha_of(self, revision):
        sha = self.head if revision in (None, "main") else self.tags.get(revision, revision)
        if sha not in self.commits:
            raise Refusal(404, "RevisionNotFound")
        return sha


class Refusal(Exception):
    pass


def blob_id(content):
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest()


class LoopbackHub(ThreadingHTTPServer):
    """`faults` has, for the end of a path, what the next requests for it get: a status, "cut" or "corrupt"."""

    request_queue_size = 64

    def __init__(self, home):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.home = home
        self.repos, self.faults, self.requests = {}, {}, []
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        if not isinstance(sys.exc_info()[1], ConnectionError):
            super().handle_error(request, client_address)

    def host(self, repository, files):
        """Serve files at one of upstream's pinned revisions."""
        self.repos[repository.repo_type, repository.repo_id] = repo = Repo()
        repo.commit(files, repository.revision)

    def count(self, method, ending):
        return sum(seen == method and path.endswith(ending) for seen, path in self.requests)

    def start(self, *arguments, python=sys.executable, cwd=None, **variables):
        """A Python process whose clients talk to this Hub alone. They read their settings on import."""
        environment = {name: value for name, value in os.environ.items() if not name.endswith("_OFFLINE")}
        environment.update({"HF_ENDPOINT": self.url, "HF_HOME": str(self.home / "hf"), **variables})
        return subprocess.Popen(
            [str(python), *map(str, arguments)],
            env=environment,
            cwd=cwd or self.home,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    def run(self, *arguments, **options):
        with self.start(*arguments, **options) as process:
            output, errors = process.communicate(timeout=300)
        return process.returncode, output, errors

    def cli(self, *arguments, **options):
        return self.run("-m", "travelplanner_benchmark", *arguments, **options)


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_GET(self):
        path = unquote(urlsplit(self.path).path)
        self.server.requests.append((self.command, path))
        self.body = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        self.signed_in = self.headers.get("Authorization") == f"Bearer {TOKEN}"
        try:
            self.fault = self._next_fault(path)
            if isinstance(self.fault, int):
                raise Refusal(self.fault, "")
            if self.headers.get("Authorization") == f"Bearer {EXPIRED_TOKEN}":  # even for a public file
                raise Refusal(401, "")
            for method, pattern, answer in _ROUTES:
                if method == self.command.replace("HEAD", "GET") and (found := re.fullmatch(pattern, path)):
                    parts = found.groupdict()
                    if "name" in parts:
                        parts["repo"] = self._repo(parts.pop("kind"), parts.pop("name"))
                    result = answer(self, **parts)
                    return None if result is None else self._send(200, json.dumps(result).encode())
            raise Refusal(404, "")
        except Refusal as refusal:
            status, code = refusal.args
            # Echoing the credentials makes a client that shows error texts leak them.
            body = {"error": f"{code} {self.headers.get('Authorization')}", "url": f"{self.server.url}/a/b"}
            return self._send(status, json.dumps(body).encode(), {"X-Error-Code": code, "Retry-After": 0})

    do_HEAD = do_POST = do_DELETE = do_GET

    def _next_fault(self, path):
        for ending, faults in self.server.faults.items():
            if path.endswith(ending) and faults and (self.command != "HEAD" or isinstance(faults[0], int)):
                return faults.pop(0)
        return None

    def _send(self, status, content, headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content[: len(content) // 2] if self.fault == "cut" else content)

    def _repo(self, kind, name):
        self.repo_id = name
        repo = self.server.repos.get((kind, name))
        if repo is None or (repo.private and not self.signed_in):
            raise Refusal(404, "RepoNotFound")
        return repo

    def _require_token(self):
        if not self.signed_in:
            raise Refusal(401, "")

    def create(self):
        self._require_token()
        wish = json.loads(self.body)
        key = wish["type"], f"{wish['organization']}/{wish['name']}"
        if key in self.server.repos:
            raise Refusal(409, "")
        self.server.repos[key] = repo = Repo(
            wish.get("private") or wish.get("visibility") == "private", wish.get("sdk")
        )
        repo.commit({".gitattributes": b"*.parquet filter=lfs\n"})
        return {"url": f"{self.server.url}/{key[0]}s/{key[1]}"}

    def validate_yaml(self):
        assert isinstance(yaml.safe_load(json.loads(self.body)["content"].split("---\n")[1]), dict)
        return {}

    def info(self, repo, revision=None):
        sha = repo.sha_of(revision)
        siblings = [{"rfilename": path} for path in repo.commits[sha]]
        return {"id": self.repo_id, "sha": sha, "private": bool(repo.private), "siblings": siblings}

    def refs(self, repo):
        tags = [{"name": tag, "ref": f"refs/tags/{tag}", "targetCommit": sha} for tag, sha in repo.tags.items()]
        return {"branches": [], "converts": [], "tags": tags}

    def _entries(self, repo, revision):
        entries = {}
        for path, content in repo.commits[repo.sha_of(revision)].items():
            entries[path] = {"type": "file", "path": path, "size": len(content), "oid": blob_id(content)}
            if path.endswith(".parquet"):  # the Hub keeps these in LFS, so the blob is only a pointer
                lfs = {"oid": hashlib.sha256(content).hexdigest(), "size": len(content), "pointerSize": 130}
                entries[path].update(oid=blob_id(b"pointer"), lfs=lfs)
            while path := path.rpartition("/")[0]:
                entries[path] = {"type": "directory", "path": path, "oid": blob_id(b"")}
        return entries

    def tree(self, repo, revision, folder):
        entries, folder = self._entries(repo, revision), (folder or "").strip("/")
        if folder and entries.get(folder, {}).get("type") != "directory":
            raise Refusal(404, "EntryNotFound")
        recursive = "recursive=true" in self.path.lower()
        return [
            entry
            for path, entry in entries.items()
            if path.rpartition("/")[0] == folder or (recursive and path.startswith(f"{folder}/".lstrip("/")))
        ]

    def paths_info(self, repo, revision):
        asked = unquote(self.body.decode())
        return [
            entry for path, entry in self._entries(repo, revision).items() if re.search(f'[="]{path}(&|"|$)', asked)
        ]

    def preupload(self, repo):
        files = json.loads(self.body)["files"]
        return {"files": [{"path": file["path"], "uploadMode": "regular", "shouldIgnore": False} for file in files]}

    def commit(self, repo):
        self._require_token()
        files = dict(repo.files)
        for line in map(json.loads, self.body.splitlines()):
            if line["key"] == "file":
                files[line["value"]["path"]] = base64.b64decode(line["value"]["content"])
            elif line["key"] == "deletedFile":
                del files[line["value"]["path"]]
        sha = repo.commit(files)
        return {"commitOid": sha, "commitUrl": f"{self.server.url}/{self.repo_id}/commit/{sha}"}

    def tag(self, repo, revision):
        self._require_token()
        if (tag := json.loads(self.body)["tag"]) in repo.tags:
            raise Refusal(409, "")
        repo.tags[tag] = repo.sha_of(revision)
        return {}

    def untag(self, repo, tag):
        self._require_token()
        del repo.tags[tag]
        return {}

    def resolve(self, repo, revision, path):
        sha = repo.sha_of(revision)
        if path not in repo.commits[sha]:
            raise Refusal(404, "EntryNotFound")
        content = repo.commits[sha][path]
        headers = {"ETag": f'"{blob_id(content)}"', "X-Repo-Commit": sha, "Accept-Ranges": "bytes"}
        if self.fault == "corrupt":
            content = content[::-1]
        if wanted := re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", "")):
            start, end = int(wanted[1]), min(int(wanted[2] or len(content)), len(content) - 1)
            self._send(
                206, content[start : end + 1], {**headers, "Content-Range": f"bytes {start}-{end}/{len(content)}"}
            )
        else:
            self._send(200, content, headers)


_ROUTES = (
    ("POST", "/api/repos/create", _Handler.create),
    ("POST", "/api/validate-yaml", _Handler.validate_yaml),
    ("GET", f"/api{_REPO}(?:/revision/(?P<revision>[^/]+))?", _Handler.info),
    ("GET", f"/api{_REPO}/refs", _Handler.refs),
    ("GET", f"/api{_REPO}/tree/(?P<revision>[^/]+)(?P<folder>/.*)?", _Handler.tree),
    ("POST", f"/api{_REPO}/paths-info/(?P<revision>[^/]+)", _Handler.paths_info),
    ("POST", f"/api{_REPO}/preupload/main", _Handler.preupload),
    ("POST", f"/api{_REPO}/commit/main", _Handler.commit),
    ("POST", f"/api{_REPO}/tag/(?P<revision>[^/]+)", _Handler.tag),
    ("DELETE", f"/api{_REPO}/tag/(?P<tag>[^/]+)", _Handler.untag),
    ("GET", f"{_REPO}/resolve/(?P<revision>[^/]+)/(?P<path>.+)", _Handler.resolve),
)
