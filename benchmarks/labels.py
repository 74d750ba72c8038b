"""How well labels are learned, on dresses that each have one of seven styles.

    python -m benchmarks.labels DATA/photos/aesthetics

The shop imports every row without its `label` and `split`. It is taught from train rows by
`teach_label`, and scored on the test rows of `export_catalog`.
"""

import argparse
import io
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import pandas as pd
from django.core.management import call_command
from django.test import override_settings
from sklearn.metrics import f1_score

from benchmarks.synthetic import throwaway_shop
from catalog.attributes import split_values

EXAMPLES = 10
FIRST_TICKS = 3  # of each kind
QUESTIONS = (10, 20, 40)
READY = {"Classic": "classic", "Edgy": "edgy", "Feminine": "girly", "Athleisure": "sporty"}
# Written by a model from the names alone, before it saw any photo.
DESCRIPTIONS = {
    "alternative": "Unconventional indie and hippie clothes. Quirky, ethnic or vintage prints in"
    " natural fabrics.",
    "casual chic": "Relaxed but polished daywear. Easy shirt dresses and soft knits in calm"
    " colours.",
    "classic": "Timeless, elegant and tailored. Sheath and shift dresses for the office or a"
    " dinner.",
    "edgy": "Bold, dark and avant-garde. Asymmetric cuts, leather and striking designer shapes.",
    "girly": "Sweet, cute and romantic. Ruffles, lace and small flowers in pink and pastel shades.",
    "sporty": "Athletic and casual. Jersey, hoods, polo collars, side stripes and sports logos.",
    "trendy": "Young, fashionable high-street looks. Tight mini dresses, animal prints and party"
    " styles.",
}


def command(*arguments: object) -> str:
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=io.StringIO())
    return output.getvalue()


def exported_labels() -> dict[str, list[str]]:
    table = pd.read_csv(io.StringIO(command("export_catalog")), dtype=str).fillna("")
    return dict(zip(table["sku"], table["labels"].map(split_values), strict=True))


class Trial:
    """`train` and `test` are styles by sku."""

    def __init__(self, data: Path, scratch: Path, draws: int) -> None:
        table = pd.read_csv(data / "labels.csv", dtype=str)
        shutil.copytree(data / "images", scratch / "images")
        table.drop(columns=["label", "split"]).to_csv(scratch / "garments.csv", index=False)
        command("import_catalog", scratch / "garments.csv", "--no-download")
        by_split = table.set_index("sku").groupby("split")["label"]
        self.train, self.test = by_split.get_group("train"), by_split.get_group("test")
        self.styles, self.scratch, self.draws = sorted(self.train.unique()), scratch, draws

    def score(
        self,
        examples: pd.Series,
        *,
        named: bool = True,
        descriptions: Mapping[str, str] | None = None,
    ) -> float:
        """Weighted F1 of the seven labels in one group. A garment with none of them is wrong."""
        names = {style if named else str(n): style for n, style in enumerate(self.styles)}
        path = self.scratch / "examples.csv"
        for name, style in names.items():
            (examples == style).astype(int).rename("applies").to_csv(path)
            described = [] if descriptions is None else ["--describe", descriptions.get(style, "")]
            command("teach_label", name, path, "--group", "Style", "--replace", *described)
        cells = exported_labels()
        guesses = ["|".join(names[n] for n in cells[sku] if n in names) for sku in self.test.index]
        return f1_score(self.test, guesses, labels=self.styles, average="weighted")

    def row(self, title: str, **options: object) -> str:
        few = [
            self.score(self.train.groupby(self.train).sample(EXAMPLES, random_state=n), **options)
            for n in range(self.draws)
        ]
        whole = self.score(self.train, **options)
        return f"| {title} | {np.mean(few):.3f} ± {np.std(few):.3f} | {whole:.3f} |"


def forget_labels() -> None:
    from catalog.labels.models import Label

    Label.objects.all().delete()


def ready_table(trial: Trial) -> Iterator[str]:
    cells = exported_labels()
    yield "| Ready label, untaught | Judged as | Shown on | Precision | Chance | Recall |"
    yield "|---|---|--:|--:|--:|--:|"
    for name, style in READY.items():
        shown, fits = trial.test.index.map(lambda sku, n=name: n in cells[sku]), trial.test == style
        figures = (fits[shown].mean(), fits.mean(), fits[shown].sum() / fits.sum())
        cell = " | ".join(f"{figure:.2f}" for figure in figures)
        yield f"| {name} | {style} | {sum(shown)} | {cell} |"


def group_table(trial: Trial) -> Iterator[str]:
    yield f"| Weighted F1 | {EXAMPLES} examples a label | All train rows |\n|---|--:|--:|"
    yield trial.row("Names and examples, in a new shop")
    yield trial.row("Names, descriptions and examples", descriptions=DESCRIPTIONS)
    with override_settings(STYLIST_VISION=False):
        yield trial.row("Names and examples, vision off", descriptions={})
    forget_labels()
    yield trial.row("Examples only (labels named by number)", named=False)
    forget_labels()
    yield "\n| With no examples | Weighted F1 |\n|---|--:|"
    for title, descriptions in (("Names only", {}), ("Names and descriptions", DESCRIPTIONS)):
        yield f"| {title} | {trial.score(trial.train[:0], descriptions=descriptions):.3f} |"


def ask_or_draw(trial: Trial, style: str, seed: int, *, asks: bool) -> Iterator[float]:
    """One label's F1 after each count of further examples, as the teaching page gathers them."""
    from catalog.labels.teach import give_verdict, teach_label
    from catalog.labels.trained_labels import TrainedLabels
    from catalog.models import Garment

    ids = dict(Garment.objects.values_list("sku", "pk"))
    pool = (trial.train == style).rename(ids).sample(frac=1, random_state=seed)
    first = pool.groupby(pool).head(FIRST_TICKS)
    pool = pool.drop(first.index)
    forget_labels()
    label = teach_label(name=style, verdicts=first.to_dict())
    trained = TrainedLabels.of(label)
    tested = trained.snapshot.rows_of(trial.test.index.map(ids).to_numpy())
    in_pool = np.isin(trained.snapshot.ids, pool.index)
    for before, count in zip((0, *QUESTIONS), QUESTIONS, strict=False):
        if asks:
            for _ in range(before, count):
                pk = int(trained.snapshot.ids[trained.question(label, among=in_pool)])
                trained = give_verdict(label=label, garment_id=pk, applies=bool(pool[pk]))
        else:
            trained = TrainedLabels.of(
                label := teach_label(name=style, verdicts=pool.head(count).to_dict())
            )
        yield f1_score(trial.test == style, trained.labelled(label)[tested])


def asking_table(trial: Trial, draws: int) -> Iterator[str]:
    runs = [(style, seed) for style in trial.styles for seed in range(draws)]
    asked, drawn = (
        np.array([list(ask_or_draw(trial, *run, asks=asks)) for run in runs])
        for asks in (True, False)
    )
    yield "| Further examples | Asked | Random | Gain ± standard error |\n|--:|--:|--:|--:|"
    for count, sure, random in zip(QUESTIONS, asked.T, drawn.T, strict=True):
        gain, error = np.mean(sure - random), np.std(sure - random) / len(runs) ** 0.5
        yield f"| {count} | {sure.mean():.3f} | {random.mean():.3f} | {gain:+.3f} ± {error:.3f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure how well labels are learned.")
    parser.add_argument("data", type=Path)
    parser.add_argument("--draws", type=int, default=10)
    parser.add_argument("--asking-draws", type=int, default=3)
    parser.add_argument("--keep-vectors", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    with throwaway_shop(), tempfile.TemporaryDirectory() as scratch:
        if options.keep_vectors:
            from benchmarks.kept_vectors import keep_vectors

            keep_vectors(options.keep_vectors)
        trial = Trial(options.data, Path(scratch), options.draws)
        for table in (
            ready_table(trial),
            group_table(trial),
            asking_table(trial, options.asking_draws),
        ):
            for line in table:
                print(line, flush=True)
            print()


if __name__ == "__main__":
    main()
