"""Everyday ways to say a number that Unicode's CLDR does not list."""

HALF = 0.5

# Words that may stand for a value. Any word that starts with one counts, if that has four letters or more.
NUMBER_WORDS: dict[str, dict[float, str]] = {
    "en": {
        HALF: "half halve",
        0: "no none nil",
        1: "a an once single each every per",
        2: "twice both double couple pair dual twin",
        3: "thrice triple",
        4: "quarter",
        10: "decade",
        12: "dozen",
        14: "fortnight",
        100: "century centenary",
    },
    "de": {
        HALF: "halb hälfte anderthalb eineinhalb",
        2: "beide doppel verdopp paar",
        10: "jahrzehnt",
        12: "dutzend",
    },
    "nl": {HALF: "half halve helft anderhal", 2: "beide dubbel"},
    "fr": {HALF: "demi moitié", 2: "double", 10: "décennie dizaine", 12: "douzaine", 15: "quinzaine"},
    "es": {HALF: "medio media mitad", 2: "ambos ambas doble", 10: "década", 12: "docena"},
    "pt": {HALF: "meio meia metade", 2: "ambos ambas dobro", 10: "década", 12: "dúzia"},
    "it": {HALF: "mezzo mezza metà", 2: "entramb doppi", 10: "decenni", 12: "dozzina"},
    "pl": {HALF: "pół połow półtor", 2: "oba obie obu dwoj", 3: "troj"},
    "ru": {
        HALF: "пол полтор полутор половин полчаса полгода",
        2: "оба обе обоих обеих двое двоих дважды вдвое",
        3: "трое троих трижды втрое",
        4: "четверо",
    },
    "uk": {2: "двох двом двоє обидва", 3: "трьох трьом троє", 4: "чотирьох", 5: "п'яти", 7: "семи"},
    "cs": {2: "dvou dvěma oba", 3: "třech tří třem", 4: "čtyř"},
    "hu": {HALF: "fél", 2: "két"},
    "zh": {HALF: "半", 2: "双 俩"},
    "ja": {HALF: "半", 2: "両"},
}
SCALES: dict[str, dict[int, str]] = {
    "en": {100: "hundred", 10**5: "lakh", 10**6: "mn mln mil", 10**7: "crore", 10**9: "bn bln", 10**12: "tn"},
    "de": {10**3: "tsd", 10**6: "mill"},
    "es": {10**9: "millardo"},
    "hi": {10**6: "मिलियन", 10**9: "बिलियन"},
    "mr": {10**6: "मिलियन दशलक्ष", 10**9: "बिलियन"},
    "ne": {10**6: "मिलियन", 10**9: "बिलियन"},
    "bn": {10**6: "মিলিয়ন", 10**9: "বিলিয়ন"},
    "ur": {10**6: "ملین", 10**9: "بلین"},
    "zh": {100: "百", 1000: "千"},
    "ja": {100: "百", 1000: "千"},
    "ko": {100: "백"},
}
# Words after an hour that make it a time of day.
CLOCK_WORDS = "o'clock uhr uur h heure hora ore час ч 点 时 時 시 बजे"
