"""Times SHROM and its peers one after another on the same data, and prints the ratios.

The data is a simulated campaign, and any further corpus that --corpus names. Nothing else should run meanwhile.
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from films import films
from measure import measure
from programs import ROOT, Figures, ours, peer, shrom
from wide import wide


def show(work: str, own: float, unit: str, peers: dict[str, float]) -> None:
    others = ", ".join(f"{name} {value:.3g}" for name, value in peers.items())
    print(f"  {work:<38} {own:8.3g} {unit:<2} {min(peers.values()) / own:8.2f}x   {others}", flush=True)


@dataclass
class Corpus:
    shapes: Path
    folder: Path
    graphs: dict[str, Figures] = field(default_factory=dict)

    def model(self, assembly: str) -> Path:
        return self.folder / f"{self.shapes.stem}-{assembly}.shrom"

    def features(self, assembly: str = "paper") -> Path:
        path = self.model(assembly).with_suffix(".npy")
        if not path.exists():
            only_pod = ["--recipe", "pod", "--map-effort", 0, "--bridge-effort", 0]
            shrom("fit", self.shapes, "-o", self.model(assembly), "--assembly", assembly, *only_pod)
            shrom("encode", self.model(assembly), self.shapes, "-o", self.folder / "codes.csv", "--features", path)
        return path

    def peer_graph(self, assembly: str) -> Figures:
        if assembly not in self.graphs:
            self.graphs[assembly] = peer("graph.py", self.features(assembly))
        return self.graphs[assembly]


def train(corpus: Corpus) -> None:
    peers = {name: peer("network.py", corpus.features(), name) for name in ("jax", "torch-compile", "torch")}
    own, alone = ours("train-step", corpus.features()), ours("train-step", corpus.features(), "--threads", 1)
    for phase in ("warmup", "graph"):
        key = f"{phase}_ms"
        work = f"{phase} step, {own[phase + '_of_peak']:.0%} of the FMA peak"
        show(work, own[key], "ms", {name: figures[key] for name, figures in peers.items()})
        show(f"{phase} step", own[key], "ms", {"one thread": alone[key]})
    own = ours("encoder", corpus.features())
    for work, key, unit in (("encoder, one SRVF", "one_us", "us"), ("encoder, all SRVFs", "all_seconds", "s")):
        show(work, own[key], unit, {name: figures[key] for name, figures in peers.items() if key in figures})


def graph(corpus: Corpus) -> None:
    for assembly in ("paper", "continuous"):
        theirs, own = corpus.peer_graph(assembly), ours("neighbours", corpus.features(assembly))
        work = f"graph, {assembly}, recall {own['recall']:.3f}"
        show(work, own["seconds"], "s", {"pynndescent": theirs["seconds"]})
        show("fuzzy set", own["fuzzy_set_seconds"], "s", {"umap-learn": theirs["fuzzy_set_seconds"]})
    alone = ours("neighbours", corpus.features(assembly), "--threads", 1)
    show("graph", own["seconds"], "s", {"one thread": alone["seconds"]})


def fit(corpus: Corpus) -> None:
    own = shrom("fit", corpus.shapes, "-o", corpus.model("default"))
    peers = {f"pynndescent on {name}": corpus.peer_graph(name)["seconds"] for name in ("paper", "continuous")}
    show(f"default fit, {own['gigabytes']:.2f} GB", own["seconds"], "s", peers)
    theirs = peer("outline.py", corpus.shapes, python="FDASRSF_PYTHON")["resample_and_srvf_us"]
    own = ours("outline", corpus.model("default"), corpus.shapes)
    show("one outline to its code, through C", own["encode_us"], "us", {"fdasrsf": theirs})
    show("one code to its outline, through C", own["decode_us"], "us", {"fdasrsf": theirs})


def measures(corpus: Corpus) -> None:
    theirs, own = peer("measures.py", corpus.features()), ours("measures", corpus.features())
    for key in theirs:
        if key.endswith("_seconds"):
            show(key.removesuffix("_seconds"), own[key], "s", {"scikit-learn or SciPy": theirs[key]})


def elastic(corpus: Corpus) -> None:
    theirs = peer("elastic.py", corpus.features(), python="FDASRSF_PYTHON")["seconds_a_pair"]
    show("elastic distance", ours("elastic", corpus.features())["seconds_a_pair"], "s", {"fdasrsf": theirs})


def main() -> None:
    benchmarks: dict[str, Callable[[Corpus], None]] = {f.__name__: f for f in (train, graph, fit, measures, elastic)}
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    apart = ("wide", "films", "measure")  # They have inputs of their own.
    choices = f"any of {', '.join(benchmarks)} (the default), {', '.join(apart)}"
    parser.add_argument("names", nargs="*", metavar="NAME", help=choices)
    parser.add_argument("--frames", type=int, default=301_539, help="of the campaign; 0 leaves it out")
    parser.add_argument("--corpus", type=Path, action="append", default=[], help="a shapes .npz; may be repeated")
    parser.add_argument("--films", type=Path, nargs="+", default=[], help="for films: shapes .npz files with times")
    options = parser.parse_args()
    if unknown := set(options.names) - {*benchmarks, *apart}:
        parser.error(f"there is no benchmark {unknown.pop()}")
    if "films" in options.names and not options.films:
        parser.error("name the films with --films")

    folder = ROOT / "build/bench"
    folder.mkdir(exist_ok=True)
    if "wide" in options.names:
        wide(folder / "wide")
    if "films" in options.names:
        films(options.films, folder / "films")
    if "measure" in options.names:
        measure(folder / "measure")
    names = [name for name in options.names or benchmarks if name not in apart]
    if not names:
        return
    corpora = options.corpus
    if options.frames > 0:
        corpora.insert(0, folder / f"simulated-{options.frames}.npz")
        if not corpora[0].exists():
            shrom("simulate", "--frames", options.frames, "-o", corpora[0])
    for shapes in corpora:
        print(f"{shapes.name}: SHROM's time, the fastest other's over it, and the others' times", flush=True)
        corpus = Corpus(shapes, folder)
        for name in names:
            benchmarks[name](corpus)


if __name__ == "__main__":
    main()
