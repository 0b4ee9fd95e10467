"""What an expert would write with transformers 5, torch and CTranslate2, in batches of like length."""

import tempfile

import numpy as np
import torch
import transformers
from more_itertools import chunked
from torch import nn
from torch.nn.utils.rnn import pad_sequence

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


@torch.no_grad()
def sorted_states(tokenizer, model, rows):
    """Each row's states [length, size], from batches of like length."""
    states = {}
    for batch in chunked(sorted(rows, key=lambda row: len(tokenizer(*row).input_ids)), 16):
        padded, mask = run_bert(tokenizer, model, batch)
        states |= zip(batch, padded[mask].split(mask.sum(1).tolist()), strict=True)
    return [states[row] for row in rows]


def encode(rows):
    bert = load_bert()
    return lambda: list(map(workloads.digest, sorted_states(*bert, list(map(tuple, rows)))))


def qe_train(train, test, head, learning_rate, encode_once):
    """The paper's recipe, which runs mBERT in every epoch unless `encode_once`. Loading is timed too."""

    def work():
        tokenizer, model = load_bert()
        torch.manual_seed(0)
        top = BiLstmHead(model.config.hidden_size, **head)
        optimizer = torch.optim.AdamW(top.parameters(), learning_rate, fused=True)

        def encoded(records):
            return sorted_states(tokenizer, model, [(r["source"], r["translation"]) for r in records])

        def predict(states):
            mask = pad_sequence([torch.ones(len(row), dtype=torch.bool) for row in states], batch_first=True)
            return top(pad_sequence(states, batch_first=True), mask).sigmoid()

        labels = torch.tensor([record["label"] / 100 for record in train])
        for epoch in range(10):
            if epoch == 0 or not encode_once:
                states = encoded(train)
            for batch in chunked(np.random.default_rng([0, epoch]).permutation(len(train)).tolist(), 128):
                optimizer.zero_grad()
                nn.functional.mse_loss(predict([states[index] for index in batch]), labels[batch]).backward()
                optimizer.step()
        with torch.no_grad():
            return [100 * score for batch in chunked(encoded(test), 128) for score in predict(batch).tolist()]

    return work


def rank_train(groups, head, device):
    tokenizer, model = load_bert()
    torch.manual_seed(0)
    top = AttentionHead(model.config.hidden_size, **head)
    both = nn.ModuleList([model, top]).to(device).eval()

    def correlation(group):
        """A source's candidates are of like length, so each group makes a batch with little padding."""
        segments, labels = zip(*workloads.ranker_examples(group), strict=True)
        scores = top(*run_bert(tokenizer, model, [texts_for("output_ranker", each) for each in segments]))
        targets = torch.tensor([label.score for label in labels], device=device)
        return torch.corrcoef(torch.stack([scores, targets]))[0, 1]

    def loss(batch):
        return -torch.stack(list(map(correlation, batch))).mean()

    check = workloads.loss_and_gradient(loss(groups[:4]), both)

    def work():
        both.train()
        optimizer = torch.optim.AdamW(both.parameters(), 2e-5, fused=True)
        order = np.random.default_rng([0, 0]).permutation(len(groups))
        for number, batch in enumerate(chunked((groups[index] for index in order), 4), 1):
            (value := loss(batch) / 4).backward()
            if number % 4 == 0 or 4 * number >= len(groups):
                optimizer.step()
                optimizer.zero_grad()
        value.item()  # a GPU has finished only once it has been asked for something
        return check

    return work


def _sorted_batches(name, texts, size):
    """Prompts as token ids, in batches of like length, with the limits on length that ours has."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)

    def translate(search):
        ids = {text: tokenizer(workloads.TRANSLATE.format(text=text)).input_ids for text in texts}
        found = {}
        for batch in chunked(sorted(ids, key=lambda text: len(ids[text])), size):
            limits = [1 + workloads.LENGTH_FACTOR * len(ids[text]) for text in batch]
            outputs = search([ids[text] for text in batch], limits)
            found |= zip(batch, tokenizer.decode(outputs, skip_special_tokens=True), strict=True)
        return [found[text] for text in texts]

    return tokenizer, translate


def translate(name, texts, beams, device="cpu"):
    batch_size = (32 if beams == 1 else 8) * (1 if device == "cpu" else 16)
    tokenizer, run = _sorted_batches(name, texts, batch_size)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(name).to(device)
    model.generate(**tokenizer("Good morning.", return_tensors="pt").to(device), max_length=4)

    @torch.inference_mode()
    def search(ids, limits):
        inputs = tokenizer.pad({"input_ids": ids}, return_tensors="pt").to(device)
        return model.generate(
            **inputs, num_beams=beams, max_length=max(limits), stopping_criteria=[LengthLimits(limits)]
        )

    return lambda: run(search)


def ctranslate2(name, texts, beams, precision):
    """CTranslate2 takes one limit on length for a batch, so a looping beam can end elsewhere than ours."""
    import ctranslate2

    tokenizer, run = _sorted_batches(name, texts, 64 if beams == 1 else 16)
    with tempfile.TemporaryDirectory() as folder:
        ctranslate2.converters.TransformersConverter(name).convert(folder, force=True)
        model = ctranslate2.Translator(folder, compute_type=precision, intra_threads=torch.get_num_threads())

    def search(ids, limits):
        tokens = [tokenizer.convert_ids_to_tokens(row) for row in ids]
        results = model.translate_batch(tokens, beam_size=beams, max_decoding_length=max(limits) - 1)
        best = [tokenizer.convert_tokens_to_ids(result.hypotheses[0]) for result in results]
        return [output[: limit - 1] for output, limit in zip(best, limits, strict=True)]

    return lambda: run(search)
