"""Packages that the catalog lacks, and that serve to plot, log, serve or decode."""

from leaklint.catalog.entry import words

PACKAGES = words(
    "PIL __future__ absl albumentations altair arabic_reshaper bokeh boto3 botocore bs4 certifi "
    "click cloudpickle colorama cufflinks cv2 dagshub dash dill dotenv einops eli5 ensure fastapi "
    "flask flask_cors folium from_root gc google gradio graphviz h5py imageio ipywidgets jinja2 "
    "kaggle kagglehub librosa lime loguru missingno mlflow mpl_toolkits networkx nltk numba "
    "openpyxl pandas_profiling prettytable psutil pydantic pydot pydotplus pylab pymongo pytest "
    "pytz dateutil regex requests rich scipy setuptools six skimage soundfile spacy "
    "sqlalchemy squarify streamlit sympy tabulate tensorboard tensorboardX termcolor torchinfo "
    "torchsummary typer typing_extensions uvicorn wandb wordcloud yaml ydata_profiling yellowbrick"
)
