from django.apps import AppConfig


class JudgementsConfig(AppConfig):
    name = "cbir.judgements"
    label = "teaching"  # names its table and its migrations in storage format 1
