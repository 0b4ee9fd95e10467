"""Small model-written corpora in the layouts of MQM, bio-MQM, DEMETR, WMT21, WMT22 and OPUS."""

import io
import json
import tarfile
import zipfile

from qe_rank.data.bio_mqm import BioMqm
from qe_rank.data.critical import CriticalErrors
from qe_rank.data.right_translations import OPUS
from qe_rank.data.wmt22 import TEAMS, Wmt22Critical, Wmt22Da, Wmt22Mqm

MQM_HEADER = "system\tdoc\tdoc_id\tseg_id\trater\tsource\ttarget\tcategory\tseverity"
# Each system's translation, with its error's category and severity.
SYSTEMS = {
    "ref.A": ("Der Zug {} ist spät.", "No-error", "No-error"),
    "good": ("Der Zug {} kommt spät.", "No-error", "No-error"),
    "fair": ("<v>Die</v> Zug {} ist spät.", "Fluency/Grammar", "Minor"),
    "poor": ("Der Zug {} ist <v>früh</v>.", "Accuracy/Mistranslation", "Major"),
}
EDITS = {
    "critical_id8_negation": "Train {} is not late.",
    "critical_id7_antonym": "Train {} is early.",
    "critical_id10_numbers_replaced": "Train 9{} is late.",
    "critical_id9_ne_replaced": "Paris {} is late.",
    "critical_id23_noun_removed": "{} is late.",
    "critical_id6_addition": "Train {} is late and cold.",
    "base_id35_reference": "Train {} is delayed.",
}


def text_of(lines):
    return "".join(f"{line}\n" for line in lines).encode()


def write_files(path, files):
    """Write each name's lines into a tar or zip archive, or into a folder."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w") as archive:
            for name, lines in files.items():
                archive.writestr(name, text_of(lines))
    elif path.suffix == ".gz":
        with tarfile.open(path, "w:gz") as archive:
            for name, lines in files.items():
                member = tarfile.TarInfo(name)
                member.size = len(text_of(lines))
                archive.addfile(member, io.BytesIO(text_of(lines)))
    else:
        for name, lines in files.items():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).write_bytes(text_of(lines))
    return path


def write_post_editing(path, rows):
    """The first word of each translation under 70 is BAD."""
    tags = [
        " ".join("BAD" if r["label"] < 70 and not at else "OK" for at in range(len(r["translation"].split())))
        for r in rows
    ]
    write_files(path, {"set.mt": [row["translation"] for row in rows], "set.tags": tags})


def mqm_lines(numbers):
    return [MQM_HEADER] + [
        f"{system}\tdoc{n // 2}\t{n}\t{n}\tr1\tTrain {n} is late.\t{text.format(n)}\t{category}\t{severity}"
        for n in numbers
        for system, (text, category, severity) in SYSTEMS.items()
    ]


def bio_item(number, translation, target_errors=(), **fields):
    texts = {"source": f"Dose {number} is low.", "target": translation}
    ids = {"SEG_ID": str(number), "DOC_ID": f"doc{number}", "Annotator_ID": "A"}
    return texts | ids | {"source_errors": [], "target_errors": list(target_errors)} | fields


def bio_error(term, start, severity="Major", subcategory="Mistranslation"):
    kind = {"error_category": "Accuracy", "error_subcategory": subcategory, "severity": severity}
    return {"term": term, "startIndex": start, "endIndex": start + len(term) - 1} | kind


def demetr_items(name, edit):
    return [
        {"id": n, "lang_tag": "german", "src_sent": f"Zug {n} ist spät.", "mt_sent": f"Train {n} is late."}
        | {
            "pert_sent": edit.format(n),
            "pert_check": n != 1,
            "pert_name": name,
            "severity": name.split("_")[0],
        }
        for n in range(1, 9)
    ]


def wmt22_files(first):
    """Six sentences, of which every other has a wrong word."""
    numbers = range(first, first + 6)
    return {
        "src": [f"Bus {n} is late." for n in numbers],
        "mt": [f"Bus {n} ist {'früh' if n % 2 else 'spät'}." for n in numbers],
        "mt_tok": [f"Bus {n} ist {'früh' if n % 2 else 'spät'} . <EOS>" for n in numbers],
        "tags": [f"OK OK OK {'BAD' if n % 2 else 'OK'} OK OK" for n in numbers],
        "label": ["BAD" if n % 2 else "OK" for n in numbers],
        "mqm": [-20 if n % 2 else 100 for n in numbers],
        "z_score": [n / 100 - n % 2 for n in numbers],
        "da_score": [n / 100 - n % 2 for n in numbers],
    }


def build_wmt22(root):
    dev, test, data = wmt22_files(10), wmt22_files(20), root / "train-dev_data"
    table = [
        ",".join(map(str, row)) for row in zip(*map(dev.get, ["src", "mt", "mqm", "z_score"]), strict=True)
    ]
    for pair in Wmt22Mqm.PAIRS:
        for edition, first in {"2020": 100, "2021-news": 200, "2021-ted": 300}.items():
            path = data / f"task1_word-level/train/{pair}_mqm/{pair}-train-{edition}.tar.gz"
            write_files(path, {"mqm.tsv": mqm_lines(range(first, first + 6))})
        write_files(
            data / f"task1_mqm/dev/{pair}", {f"{pair}-mqm.2022_dev.csv": ["src,mt,score,z_score", *table]}
        )
        words = {"dev.mt": dev["mt_tok"], "dev.tags": dev["tags"], "__MACOSX/._dev.mt": ["junk"]}
        write_files(data / f"task1_word-level/dev/{pair}_mqm/{pair}-dev-2022.zip", words)
    for pair in Wmt22Da.PAIRS:
        scores = {"sentence_level_tok_untok_da.csv": ["source,target,mean,z_mean", *table]}
        write_files(data / f"task1_da/dev/{pair}/{pair}-dev-2022.zip", scores)
    for pair in Wmt22Critical.PAIRS:
        write_files(data / f"task3_ced/dev/{pair}/{pair}-dev.tar.gz", {f"dev.{k}": v for k, v in dev.items()})

    for task, corpus, endings in [
        ("task1_mqm", Wmt22Mqm, "src mt mt_tok mqm z_score"),
        ("task1_word-level", Wmt22Mqm, "tags"),
        ("task1_da", Wmt22Da, "src mt da_score"),
        ("task3_ced", Wmt22Critical, "src mt label"),
    ]:
        for pair in corpus.PAIRS:
            gold = {f"test.2022.{ending}": test[ending] for ending in endings.split()}
            write_files(root / "test_data-gold_labels" / task / pair, gold)
            answers = [f"{at}\t{z}" for at, z in enumerate(test["z_score"])]  # both teams are always right
            if endings == "tags":
                tags = [(at, tag) for at, line in enumerate(test["tags"]) for tag in line.split()]
                answers = [f"MT\t{at}\t0\tword\t{tag}" for at, tag in tags]
            lines = [1, 1, 1, *(f"{pair}\tmethod\t{answer}" for answer in answers)]
            folder = root / "official_submissions" / task.replace("ced", "ced/constrained") / pair
            write_files(folder, {f"{team} - 1 submission/predictions.txt": lines for team in TEAMS})


def build_releases(root):
    build_wmt22(root / "wmt22")
    edits = {f"dataset/{name}.json": [json.dumps(demetr_items(name, edit))] for name, edit in EDITS.items()}
    write_files(root / "demetr.tar.gz", edits)
    sentences = {name: [f"{name[-3:]} {number}" for number in range(60)] for name in OPUS.checksums}
    write_files(root / "parallel.tar.gz", sentences)
    systems = {
        "reference": [bio_item(n, f"Dosis {n} ist niedrig.") for n in range(6)],
        "engine": [bio_item(n, f"Dosis {n} ist hoch.", [bio_error("hoch", 12)]) for n in range(6)],
    }
    files = {
        f"data/v2/target/main_phase/round_two/{pair.replace('-', '2')}/{system}.json": [json.dumps(items)]
        for pair in BioMqm.PAIRS
        for system, items in systems.items()
    }
    write_files(root / "bio-mqm.tar.gz", files)
    verdicts = {
        f"{pair.replace('-', '')}_majority_{split}.tsv": [
            f"1\tKeep the {split} page.\tBehalte die Seite .\t[0, 0, 0]\tNOT",
            f"2\tKeep my {split} edit.\tLösche meine Änderung .\t[1, 1, 0]\tERR",
        ]
        for pair in CriticalErrors.PAIRS
        for split in ("train", "dev")
    }
    write_files(root / "mlqe" / "critical", verdicts)
