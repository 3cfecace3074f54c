"""Pipeline frameworks and trainers. Each has an adapter under `interpreter/frameworks`."""

from leaklint.catalog.entry import Framework, words

FRAMEWORKS: dict[str, Framework] = {
    "airflow": Framework("airflow"),
    "kedro": Framework("kedro", saves="kedro catalog"),
    "lightning": Framework("lightning", hides="lightning"),
    "metaflow": Framework("metaflow"),
    "prefect": Framework("prefect"),
    "pytorch_lightning": Framework("lightning", hides="pytorch_lightning"),
    "transformers": Framework("transformers", hides="Trainer Seq2SeqTrainer"),
    "trl": Framework("transformers", hides="SFTTrainer"),
    "zenml": Framework("zenml"),
}

PROVIDED = {"catalog": "kedro.ipython.catalog"}
"""Names that a framework binds in a notebook, with the call that gives each, or else gives None."""
INHERITED = words("save_hyperparameters")
"""Methods of a framework's base classes. Each is called as a function of the instance."""
