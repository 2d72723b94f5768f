"""`travelplanner demo`"""

import os
import re
import subprocess
import sys

# Stops any use of the network before it happens, and says so even if a library swallows the error.
WITHOUT_NETWORK = """
import sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        print("NETWORK", arguments, file=sys.stderr)
        raise OSError("no network")

sys.addaudithook(refuse)
from travelplanner_benchmark.cli import main
sys.exit(main(["demo"]))
"""


def test_the_demo_needs_no_network_no_cache_and_no_settings(tmp_path):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    environment.update(HF_HOME=str(tmp_path / "home"), HF_ENDPOINT="http://127.0.0.1:9")
    environment.update(TRAVELPLANNER_SOURCE=str(tmp_path / "none"), TRAVELPLANNER_DATABASE=str(tmp_path / "none"))
    (folder := tmp_path / "folder").mkdir()
    done = subprocess.run(
        [sys.executable, "-c", WITHOUT_NETWORK], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "NETWORK" not in done.stderr
    assert done.stdout.startswith("This is the invented sample")
    assert re.search(r"Final pass rate +44\.4%.* 4/9", done.stdout)
    assert 'lunch "The Gilded Turnip, Brindlemoor" is not in the sandbox' in done.stdout
    assert "queries:sample-validation" in done.stdout
    assert len(re.findall(r"\$[\d,]+ of \$[\d,]+, starting with: \w", done.stdout.partition("New queries")[2])) == 3
    assert os.listdir(folder) == ["travelplanner-demo.html"]
    assert "This is the invented sample" in (folder / "travelplanner-demo.html").read_text("utf-8")


def test_the_report_goes_where_it_is_asked_to(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, _, err = cli("demo", "--output", "new/page.html")
    assert (status, os.listdir(tmp_path)) == (0, ["new"])
    assert "Wrote new/page.html" in err
    assert "Gilded Turnip" in (tmp_path / "new" / "page.html").read_text("utf-8")
