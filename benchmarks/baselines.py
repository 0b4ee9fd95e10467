"""What a competent user would write with transformers 5, torch and CTranslate2: batched, and no more."""

import tempfile

import numpy as np
import torch
import transformers
from more_itertools import chunked
from torch import nn

from benchmarks import workloads
from qe_rank.generation.seq2seq import LengthLimits
from qe_rank.models.heads import AttentionHead, BiLstmHead
from qe_rank.models.roles import texts_for


def load_bert():
    tokenizer = transformers.AutoTokenizer.from_pretrained(workloads.BERT)
    return tokenizer, transformers.AutoModel.from_pretrained(workloads.BERT, add_pooling_layer=False)


def run_bert(tokenizer, model, rows):
    """A third text joins the second, after a separator."""
    firsts, rests = [row[0] for row in rows], [" [SEP] ".join(row[1:]) for row in rows]
    inputs = tokenizer(firsts, rests, padding=True, truncation=True, return_tensors="pt").to(model.device)
    return model(**inputs).last_hidden_state, inputs.attention_mask.bool()


def encode(rows):
    tokenizer, model = load_bert()

    @torch.inference_mode()
    def work():
        batches = (run_bert(tokenizer, model, batch) for batch in chunked(rows, 32))
        return [
            workloads.digest(states[kept]) for batch in batches for states, kept in zip(*batch, strict=True)
        ]

    return work


def score(sources, translations, by_length):
    """MonoTransQuest's architecture. Its weights are random, which changes no time."""
    name = workloads.configured("backbone/xlmr_large")["name"]
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    config = transformers.AutoConfig.from_pretrained(name, num_labels=1)
    model = transformers.AutoModelForSequenceClassification.from_config(config).eval()

    @torch.inference_mode()
    def work():
        rows = list(zip(sources, translations, strict=True))
        if by_length:
            rows.sort(key=lambda row: len(tokenizer(*row).input_ids))
        batches = (tokenizer(batch, padding=True, return_tensors="pt") for batch in chunked(rows, 32))
        return [score for batch in batches for score in model(**batch).logits[:, 0].tolist()]

    return work


def qe_train(train, test, head, learning_rate):
    """The paper's recipe: mBERT runs on every batch of every epoch. Loading is timed, as ours is."""

    def work():
        tokenizer, model = load_bert()
        torch.manual_seed(0)
        top = BiLstmHead(model.config.hidden_size, **head)
        optimizer = torch.optim.AdamW(top.parameters(), learning_rate)

        def predict(records):
            with torch.no_grad():
                states = run_bert(tokenizer, model, [(r["source"], r["translation"]) for r in records])
            return top(*states).sigmoid()

        for epoch in range(10):
            for batch in chunked(
                (train[i] for i in np.random.default_rng([0, epoch]).permutation(len(train))), 128
            ):
                optimizer.zero_grad()
                nn.functional.mse_loss(
                    predict(batch), torch.tensor([r["label"] / 100 for r in batch])
                ).backward()
                optimizer.step()
        with torch.inference_mode():
            return [100 * score for batch in chunked(test, 128) for score in predict(batch).tolist()]

    return work


def rank_train(groups, head, device):
    tokenizer, model = load_bert()
    torch.manual_seed(0)
    top = AttentionHead(model.config.hidden_size, **head)
    both = nn.ModuleList([model, top]).to(device).eval()

    def loss(batch):
        examples = [workloads.ranker_examples(group) for group in batch]
        scores = top(
            *run_bert(
                tokenizer,
                model,
                [texts_for("output_ranker", example.segment) for group in examples for example in group],
            )
        )
        labels = [
            torch.tensor([example.label.score for example in group], device=device) for group in examples
        ]
        pairs = zip(scores.split(list(map(len, examples))), labels, strict=True)
        return -torch.stack([torch.corrcoef(torch.stack(pair))[0, 1] for pair in pairs]).mean()

    check = workloads.loss_and_gradient(loss(groups[:4]), both)

    def work():
        both.train()
        optimizer = torch.optim.AdamW(both.parameters(), 2e-5)
        order = np.random.default_rng([0, 0]).permutation(len(groups))
        for number, batch in enumerate(chunked((groups[index] for index in order), 4), 1):
            (value := loss(batch) / 4).backward()
            if number % 4 == 0:
                optimizer.step()
                optimizer.zero_grad()
        value.item()  # a GPU has finished only once it has been asked for something
        return check

    return work


def _sorted_batches(texts, size):
    """Prompts as token ids, in batches of like length, with the limits on length that ours has."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(workloads.TRANSLATOR)

    def translate(search):
        ids = {text: tokenizer(workloads.TRANSLATE.format(text=text)).input_ids for text in texts}
        found = {}
        for batch in chunked(sorted(ids, key=lambda text: len(ids[text])), size):
            limits = [1 + workloads.LENGTH_FACTOR * len(ids[text]) for text in batch]
            outputs = search([ids[text] for text in batch], limits)
            found |= zip(batch, tokenizer.decode(outputs, skip_special_tokens=True), strict=True)
        return [found[text] for text in texts]

    return tokenizer, translate


def translate(texts, beams):
    tokenizer, run = _sorted_batches(texts, 32 if beams == 1 else 8)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(workloads.TRANSLATOR)

    @torch.inference_mode()
    def search(ids, limits):
        inputs = tokenizer.pad({"input_ids": ids}, return_tensors="pt")
        return model.generate(
            **inputs, num_beams=beams, max_length=max(limits), stopping_criteria=[LengthLimits(limits)]
        )

    return lambda: run(search)


def ctranslate2(texts, beams):
    """CTranslate2 takes one limit on length for a batch, so a looping beam can end elsewhere than ours."""
    import ctranslate2

    tokenizer, run = _sorted_batches(texts, 64 if beams == 1 else 8)
    with tempfile.TemporaryDirectory() as folder:
        ctranslate2.converters.TransformersConverter(workloads.TRANSLATOR).convert(folder, force=True)
        model = ctranslate2.Translator(folder, compute_type="float32", intra_threads=torch.get_num_threads())

    def search(ids, limits):
        tokens = [tokenizer.convert_ids_to_tokens(row) for row in ids]
        results = model.translate_batch(tokens, beam_size=beams, max_decoding_length=max(limits) - 1)
        best = [tokenizer.convert_tokens_to_ids(result.hypotheses[0]) for result in results]
        return [output[: limit - 1] for output, limit in zip(best, limits, strict=True)]

    return lambda: run(search)
