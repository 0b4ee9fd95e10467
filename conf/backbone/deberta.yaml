name: microsoft/deberta-v3-base
