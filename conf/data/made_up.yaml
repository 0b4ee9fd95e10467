# Errors that a program makes in right translations, with their spans. Each kind is a class in
# qe_rank/data/made_up/.
_target_: qe_rank.data.made_up.corpus.MadeUp
parts:
  tatoeba:
    _target_: qe_rank.data.right_translations.Tatoeba
    pairs: [en-ar, en-bg, en-bn, en-cs, en-da, en-de, en-el, en-es, en-fa, en-fi, en-fr, en-he, en-hi, en-hu,
            en-id, en-it, en-ja, en-ko, en-ms, en-nl, en-pl, en-pt, en-ro, en-ru, en-sv, en-tr, en-uk, en-vi,
            en-zh, de-es, de-fr, de-ru, fr-es, ja-ru, ja-zh]
  django:
    _target_: qe_rank.data.right_translations.Django
    pairs: [en-ar, en-bg, en-cs, en-da, en-de, en-el, en-es, en-et, en-fa, en-fi, en-fr, en-he, en-hu, en-id,
            en-it, en-ja, en-ko, en-nl, en-pl, en-pt, en-ro, en-ru, en-sv, en-tr, en-uk, en-zh]
  tico19:
    _target_: qe_rank.data.right_translations.Tico19
    pairs: [en-ar, en-bn, en-es, en-fa, en-fr, en-hi, en-id, en-mr, en-ne, en-pt, en-ru, en-sw, en-ur, en-zh]
  news: { _target_: qe_rank.data.mqm.MqmNews, pairs: [en-de, zh-en] }
  bio: { _target_: qe_rank.data.bio_mqm.BioMqm }
  wikipedia: { _target_: qe_rank.data.post_editing.PostEditing, pairs: [en-de, ro-en, et-en, ru-en] }
edits: { tatoeba: 80000, words: 36000, django: 12000, tico19: 16000, news: 14000, bio: 12000, wikipedia: 20000 }
kinds:
  negation_removed: 0.05
  negation_added: 0.04
  opposite: 0.13
  sibling: 0.09
  neighbour: 0.12
  name: 0.05
  figure: 0.035
  swap: 0.015
  minimal_pair: 0.06
  word_cut: 0.12
  phrase_cut: 0.06
  word_added: 0.08
  phrase_added: 0.03
  word_untranslated: 0.015
  unrelated: 0.015
  inflection: 0.03
  broken_grammar: 0.03
  word_order: 0.01
  typo: 0.01
  synonym: 0.06
  digits: 0.01
  source_typo: 0.01
held_out: 0.012
unseen_languages: [cs, da, el, vi]
