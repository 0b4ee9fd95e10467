# How each language negates, model-written. Under `remove`, each pattern finds a negation and gives what
# stands there without it, or null if that takes more than a pattern. `add` does the reverse, and `words`
# are negations that go wherever the language's sample has them.
en:
  remove:
    \b[Dd]oes(?:n['’]t| not) have\b: has
    (?<=\w )do(?:n['’]t| not) (?=\w): ""
    (?<=\w )does(?:n['’]t| not) (?!have)(\w+[^\Wshoy])\b: \1s
    (?<=\w )did(?:n['’]t| not) (\w+[^\Wy]?)(?<=k|nt|rt|ll|sh|ch|pen|ow)\b: \1ed
    ^Do(?:n['’]t| not) (?!you\b|they\b|we\b|I\b): ""
    \b([Cc])an(?:['’]t|not)\b: \1an
    \b([Ww])on['’]t\b: \1ill
    \b(\w+)n['’]t\b: \1
    " not\\b": ""
    " never\\b": ""
    \bno (?=\w+s\b): ""
    \bno (?!one|longer)(?=\w): "some "
    \b(?:[Nn]o|[Nn]ot|[Nn]ever|[Nn]othing|[Nn]obody|[Nn]one|[Nn]either|[Nn]or|[Nn]owhere)\b: null
  add:
    (?<=\w )(is|are|was|were|will|would|should|must|could|may|might|can|am)\b(?= \w): \1 not
    (?<=\w )(is|are|was|were|would|should|could)\b(?= \w): \1n't
    (?<=\w )(has|have|had)(?= been| \w+ed\b): \1 not
    (?<=\b(?:I|[Yy]ou|[Ww]e|[Tt]hey) )(like|want|know|think|need|have|love|see|live|believe|feel)\b: don't \1
    (?<=\w )(\w{2,}(?:k|nt|rt|ll|sh|ch|pen|ow|nd|ct|rm|ain))ed\b(?<!(?:was|were|been|is|are|be|has|have|had) \w+): did not \1
    (?<=\w )(has|have) an?\b: \1 no
    (?<=\b(?:I|[Yy]ou|[Ww]e|[Tt]hey|[Hh]e|[Ss]he) )(\w{3,}ed)\b: never \1
de:
  remove: {' nicht\b': "", ' nie(?:mals)?\b': "", '\bkeine (?=\w+[ns]\b)': "", '\bk(ein(?:e[mnrs]?)?)\b': '\1', '(?i)\b(?:nichts?|niemand\w*|nie|kein\w*|weder)\b': null}
  add: {'(?<=\w )(ein(?:e[mn]?)?)\b(?= \w)': 'k\1'}
  words: [nicht, nicht, nie]
nl:
  remove: {' niet\b': "", ' nooit\b': "", '\bgeen\b': een, '(?i)\b(?:niets?|niemand|geen|nooit)\b': null}
  words: [niet, nooit]
sv: {remove: {' inte\b': "", ' aldrig\b': "", '(?i)\b(?:ing(?:en|et|a|enting)|ej)\b': null}, words: [inte]}
da: {remove: {' ikke\b': "", ' aldrig\b': "", '(?i)\b(?:ingen|intet)\b': null}, words: [ikke]}
fr:
  remove: {'\b[Nn](?:e |[''’])((?:\w+ )?\w+) (?:pas|jamais)\b': '\1', '(?i)\b(?:pas|jamais|rien|aucune?)\b': null}
  add: {'(?<=\w )(est|a|ont|était|avait)\b': "n'\\1 pas", '(?<=\w )(sont|peut|peuvent|doit|suis|sera|veux|fait)\b': 'ne \1 pas'}
es: {remove: {'\b[Nn]o (?=\w)': "", '\b[Nn]unca (?=\w)': "", '(?i)\b(?:no|nunca|nadie|ni)\b': null}, words: ["no"]}
pt: {remove: {'\b[Nn]ão (?=\w)': "", '\b[Nn]unca (?=\w)': "", '(?i)\b(?:não|ninguém|nem)\b': null}, words: [não]}
it: {remove: {'\b[Nn]on (?=\w)': "", '(?i)\bnessun\w*': null}, words: [non]}
ro: {remove: {'\b[Nn]u (?=\w)': "", '\b[Nn]u?-\w+': null}, words: [nu]}
ru: {remove: {'\b[Нн]е (?=\w)': "", '(?<=\w )нет\b': есть, '\bнельзя\b': можно, '\b[Нн]ет\b': null}, words: [не]}
uk: {remove: {'\b[Нн]е (?=\w)': "", '\bнемає\b': є}, words: [не]}
bg: {remove: {'\b[Нн]е (?=\w)': "", '\bняма(м|ш|ме|те|т)?\b(?! да)': 'има\1', '\b[Нн]яма\w*': null}, words: [не]}
pl: {remove: {'\b[Nn]ie (?=\w)': ""}, words: [nie]}
cs: {remove: {'\bnení\b': je, '\b[Nn]e(?!bo\b|ž\b|moc|děl[ei]\b|j[^sd])(\w{2,})': '\1'}}
el: {remove: {'\b(?:[Δδ]εν?|[Μμ]ην?) (?=\w)': ""}, words: [δεν]}
hu: {remove: {'\b[Nn]em? (?=\w)': "", '\bnincs\b': van, '\b[Ss]em\b': null}, words: [nem]}
fi: {remove: {'\bei ole\b': "on", '\ben ole\b': olen, '\beivät ole\b': ovat, '(?i)\b(?:e[nti]|emme|ette|eivät|älä)\b': null}, add: {'(?<=\w )on\b': ei ole}}
tr: {remove: {' değil\b': "", '\byok\b': var, '(\w+)m([ıiuü]yor\w*)': '\1\2', '(\w+)m[ae](d[ıi]\w*)': null, '\bdeğil\w+|\w+m[ae]z\w*': null}, add: {'\bvar\b': yok, '(\w+[^\Wm])([ıiuü]yor\w*)': '\1m\2'}}
id: {remove: {'\b(?:[Tt]idak|[Tt]ak|[Bb]ukan|[Jj]angan) (?=\w)': "", '\bbelum\b': sudah}, words: [tidak]}
ms: {remove: {'\b(?:[Tt]idak|[Tt]ak|[Bb]ukan|[Jj]angan) (?=\w)': "", '\bbelum\b': sudah}, words: [tidak]}
vi: {remove: {'\b(?:[Kk]hông|[Đđ]ừng|[Cc]hưa) (?=\w)': ""}, words: [không]}
he: {remove: {'\b(?:לא|אל) (?=\w)': "", '\bאין\b': יש, '\b[וש]לא\b|\bאינ\w+': null}, words: [לא]}
ar: {remove: {'\b(?:لا|لم|لن|ليس|ليست) (?=\w)': "", '\b(?:ولا|ولم|لست)\b': null}, words: [لا]}
fa: {remove: {'\bن(می\S*|دار\w*|کرد\w*|بود\w*|شد\w*|باید)': '\1', '\bنیست\b': است}, add: {'\b(می\u200c\w+|دارد|کرد|بود|شد)\b': 'ن\1'}}
hi: {remove: {' (?:नहीं|मत|न)(?= )': "", 'नहीं': null}, words: [नहीं]}
ur: {remove: {' (?:نہیں|نہ)(?= )': ""}, words: [نہیں]}
bn: {remove: {' না(?=[ ।?,])': "", 'নেই': আছে, 'নয়': null}, words: [না]}
mr: {remove: {'नाही(त?)': 'आहे\1'}, add: {'आहे(त?)': 'नाही\1'}}
zh:
  remove: {'[没沒]有(?=.{0,4}[。，])': 有, '[没沒]有?': "", '不要': 要, '不(?![过過错錯同久仅僅断斷管少])': "", '[无無]法': 可以, '[未别別]': null}
  add: {'(?<![但可于於还還总總就])(是|会|會|能|喜欢|喜歡|想|需要|应该|知道)': '不\1', '(?<![所只还還具拥])有': 没有'}
ja:
  remove: {'(?:では|じゃ)ありません': です, 'ませんでした': ました, 'ません': ます, '(?:では|じゃ)ない': だ, '([てで]い|でき|られ)ない': '\1る', 'くない': い, 'しない': する, '([がは])ない': '\1ある', 'な(?:い|かった)': null}
  add: {'ます(?=。)': ません, 'ました(?=。)': ませんでした, '([てで]い|でき)る(?=。)': '\1ない'}
ko: {remove: {'(?<= )(?:안|못) ': "", '없': 있, '않\w*|아니\w*': null}, add: {'(?<=[이가] )있': 없}}
