name: FacebookAI/xlm-roberta-large
