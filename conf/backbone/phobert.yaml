name: vinai/phobert-base
