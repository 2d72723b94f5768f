"""What release 0.1.0 saw and stored. `release_0_1_0/record.py` made both from the sample."""

import json
import zipfile
from pathlib import Path

import pytest

RECORDS = Path(__file__).with_name("release_0_1_0")


@pytest.fixture(scope="session")
def seen():
    return json.loads((RECORDS / "seen.json").read_bytes())


@pytest.fixture
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    with zipfile.ZipFile(RECORDS / "stored.zip") as archive:
        archive.extractall(folder)
    return folder


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
