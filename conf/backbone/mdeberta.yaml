name: microsoft/mdeberta-v3-base
