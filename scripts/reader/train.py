"""Trains the reader's tagger on the sentences of its language folders. It is seeded.

Usage: python -m scripts.reader.train [--hold-out BATCH ...] [--out FOLDER] [--errors]
"""

import argparse
import json
import random
import tempfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date
from pathlib import Path

import numpy as np

from geoagent.agent.engine import Engine
from geoagent.agent.workspace import Workspace
from geoagent.geoparse.geoparser import Geoparser
from geoagent.reading.lexicon import lexicon
from geoagent.reading.network import Weights
from geoagent.reading.stretches import Stretch
from geoagent.reading.tagger import NO_MARK, WEIGHTS, Tagger
from geoagent.reading.units import Unit, units_of
from geoagent.settings import load_settings
from scripts.reader.examples import Examples, labelled
from scripts.reader.learning import Learner
from scripts.reader.sentences import GAP, Sentence, careless, filled, known_words, written

TODAY = date(2026, 6, 10)

Read = tuple[Sentence, list[Unit]]


def read(sentence: Sentence, geoparser: Geoparser) -> Read:
    return sentence, units_of(sentence.text, lexicon(sentence.language), TODAY, geoparser)


def to_learn(whole: Sequence[Sentence], frames: Sequence[Sentence]) -> list[Sentence]:
    chance = random.Random(0)
    sloppy = (careless(each, chance) for each in whole if chance.random() < 0.35)
    return list(dict.fromkeys((*whole, *sloppy, *filled(frames, whole, chance))))


def save(weights: Weights, examples: Examples, folder: Path) -> None:
    scale = np.abs(weights["vectors"]).max() / 127
    stored = {name: each.astype(np.float16) for name, each in weights.items()}
    stored |= {"vectors": np.rint(weights["vectors"] / scale).astype(np.int8), "vectors_scale": scale}
    np.savez_compressed(folder / "network.npz", **stored)
    labels = {"acts": examples.acts, "roles": examples.roles, "features": examples.features}
    (folder / "labels.json").write_text(json.dumps(labels, ensure_ascii=False) + "\n", "utf-8")


def score(held_out: Sequence[Read], tagger: Tagger, *, errors: bool) -> None:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for each, units in held_out:
        _, stretches, roles = labelled(each, units)
        tagged = tagger.tag(units, lexicon(each.language), each.situation)
        act = next(iter(tagged.acts))
        found = [max(odds, key=odds.__getitem__) for odds in tagged.roles_in(act)]
        want, got = meant(stretches, [role.partition(".")[2] for role in roles]), meant(tagged.stretches, found)
        right = each.act == act
        counts[each.batch].update(messages=1, acts=right, whole=right and want == got)
        counts[each.batch].update(wanted=len(want), got=len(got), shared=len(want & got))
        if errors and not (right and want == got):
            print(each.situation, each.act, "" if right else act, "|", each.text, want - got, got - want)
    for batch, tally in counts.items():
        f1 = 2 * tally["shared"] / (tally["wanted"] + tally["got"])
        acts, whole = (tally[key] / tally["messages"] for key in ("acts", "whole"))
        print(f"{batch}: acts {acts:.0%}, roles F1 {f1:.2f}, messages wholly right {whole:.0%}")


def meant(stretches: Sequence[Stretch], roles: Sequence[str]) -> set[str]:
    typed = zip((each for each in stretches if each.type), roles, strict=True)
    return {
        f"{each.type}.{role}" + ("" if each.type == "flag" else f":{each.units[-1].word}")
        for each, role in typed
        if role not in ("aside", NO_MARK)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hold-out", nargs="+", default=[], help="batches to score on instead, such as en/texting")
    parser.add_argument("--out", type=Path, help="by default the package's weights, unless batches are held out")
    parser.add_argument("--errors", action="store_true", help="list the held-out sentences that were misread")
    options = parser.parse_args()
    every = [each for each in written() if not GAP.search(each.marked)]
    taught = [each for each in every if each.batch not in options.hold_out]
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.out or (Path(scratch) if options.hold_out else WEIGHTS)
        folder.mkdir(exist_ok=True)
        geoparser = Workspace(Engine(load_settings(home=Path(scratch, "home")))).services.geoparser
        frames = [each for each in written() if GAP.search(each.marked)]
        examples = Examples([read(each, geoparser) for each in to_learn(taught, frames)])
        save(Learner(examples).fit(), examples, folder)
        (folder / "words.json").write_text(json.dumps(known_words(taught), indent=0) + "\n", "utf-8")
        held_out = [read(each, geoparser) for each in every if each.batch in options.hold_out]
        score(held_out, Tagger(folder), errors=options.errors)


if __name__ == "__main__":
    main()
