"""How to cite upstream, where its files are on the Hub, and the hashes of their official contents."""

from typing import NamedTuple

from .records import ACCOMMODATIONS, ATTRACTIONS, CITIES, DISTANCES, FLIGHTS, RESTAURANTS

CITATION = """\
@inproceedings{xie2024travelplanner,
  author    = {Jian Xie and Kai Zhang and Jiangjie Chen and Tinghui Zhu and Renze Lou and
               Yuandong Tian and Yanghua Xiao and Yu Su},
  title     = {{TravelPlanner}: A Benchmark for Real-World Planning with Language Agents},
  booktitle = {International Conference on Machine Learning (ICML)},
  year      = {2024}
}"""


class Repository(NamedTuple):
    repo_id: str
    repo_type: str
    revision: str


class UpstreamFile(NamedTuple):
    path: str
    repositories: tuple[Repository, ...]  # in order of preference
    sha256: tuple[str, ...]
    hash_is_confirmed: bool = True


DATASET = Repository("osunlp/TravelPlanner", "dataset", "8736504ecfc31b7f8b7e40122873c337e83fff7c")
_SPACES = (
    Repository("osunlp/TravelPlannerEnvironment", "space", "f2183898e2b9547ed2a6f5356ae4cbc3f3431bf4"),
    Repository("osunlp/TravelPlannerLeaderboard", "space", "a57daf2e45155a5378dcf75ee9fe374e671ee048"),
)

SPLIT_FILES = {
    "train": UpstreamFile(
        "train.csv", (DATASET,), ("2c02c4a31bf08599ea84013565a05d9a1a0a1b0c7613ded0ca932fb964780da1",)
    ),
    "validation": UpstreamFile(
        "validation.csv", (DATASET,), ("0e54b26b13c0b6d50e8683765e930bffca949488c44634e530da899914d40e80",)
    ),
    "test": UpstreamFile(
        "test.csv",
        (DATASET,),
        ("d1c8918683455ee9986e2e61a1aa31cf8f7a493a775b6d7ff59f26a421b89cc1",),
        hash_is_confirmed=False,  # known on one third party's word
    ),
}


def _table(path: str, *sha256: str) -> UpstreamFile:
    return UpstreamFile(f"database/{path}", _SPACES, sha256)


TABLE_FILES = {
    CITIES: _table(
        "background/citySet_with_states.txt", "a3d18b5c692857cd561cbb4ad8d221ac3eb6c47af7c787a3489e3ffa184ca4d6"
    ),
    RESTAURANTS: _table(
        "restaurants/clean_restaurant_2022.csv", "a38ef00a3398b1ef78306a9b1851c491723d27899c6a1d4a3d6fe042929c0f26"
    ),
    ACCOMMODATIONS: _table(
        "accommodations/clean_accommodations_2022.csv",
        "7e70cc8cb573e824267be47153a3cf7934c839f01c955fb523d18be405921d86",
    ),
    ATTRACTIONS: _table(
        "attractions/attractions.csv", "8007fa851ba5b3adb205fbd298169c95116b297cef7ccd21dbea26ecce2605d8"
    ),
    DISTANCES: _table(
        "googleDistanceMatrix/distance.csv",
        "44726ca74a335fd2d4824fc748f8832813550bfead37376fd51d6521a93a8b3b",
        "7dc1a26dc7877ae96ce63e74be0d9660bbdef96ffccaffce441128e3a4864a27",  # the same with CRLF line ends
    ),
    FLIGHTS: _table(
        "flights/clean_Flights_2022.csv", "8dafdb0e3f8b79ce599a1e612a772865295bc226b46e5fb278368f7255b11cee"
    ),
}
