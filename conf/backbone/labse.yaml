name: sentence-transformers/LaBSE
