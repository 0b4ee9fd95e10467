"""`python -m benchmarks.tune_paraphraser FOLDER`: tune a T5 on paraphrase pairs, as the paper's was.

The pairs are English translations of one source in which raters found no major error. It needs a GPU.
Use the result as `paraphraser=flan-t5-small paraphraser.name=FOLDER`.
"""

import random
import sys
from itertools import permutations

import torch
import transformers
from more_itertools import chunked

from benchmarks.workloads import configured
from qe_rank.data.bio_mqm import BioMqm
from qe_rank.data.corpus import Limit
from qe_rank.data.mqm import MqmNews

BASE = configured("paraphraser/flan-t5-small")
PAIRS_PER_SOURCE, LONGEST, BATCH_SIZE = 10, 300, 128


def paraphrase_pairs():
    translations, chance = {}, random.Random(0)
    for corpus in MqmNews(Limit(), pairs=["zh-en"]), BioMqm(Limit()):
        for row in corpus.load("train").to_list():
            if row["pair"].endswith("-en") and row["harmful"] is False and len(row["translation"]) < LONGEST:
                translations.setdefault(row["source"], set()).add(row["translation"])
    rivals = (list(permutations(sorted(texts), 2)) for texts in translations.values())
    pairs = [pair for own in rivals for pair in chance.sample(own, min(len(own), PAIRS_PER_SOURCE))]
    return chance.sample(pairs, len(pairs))


def tune(pairs, folder):
    torch.manual_seed(0)
    tokenizer = transformers.AutoTokenizer.from_pretrained(BASE["name"])
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(BASE["name"]).cuda().train()
    batches = list(chunked(pairs, BATCH_SIZE))
    optimizer = torch.optim.AdamW(model.parameters(), 5e-4, fused=True)
    schedule = transformers.get_linear_schedule_with_warmup(optimizer, len(batches) // 20, len(batches))
    for batch in batches:
        prompts, targets = (
            [BASE["prompt"].format(text=text) for text, _ in batch],
            [text for _, text in batch],
        )
        inputs = tokenizer(prompts, text_target=targets, padding=True, return_tensors="pt").to("cuda")
        inputs.labels[inputs.labels == tokenizer.pad_token_id] = -100
        with torch.autocast("cuda", torch.bfloat16):
            loss = model(**inputs).loss
        loss.backward()
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


if __name__ == "__main__":
    tune(paraphrase_pairs(), sys.argv[1])
