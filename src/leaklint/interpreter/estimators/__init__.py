"""What models, transformers, pipelines and searches do."""
