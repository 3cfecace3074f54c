"""Calls that cannot change a finding, so that lines made of nothing else need no parsing."""

from leaklint.catalog.entry import words

DISPLAY = words(
    "print display len type str repr format round head tail info describe value_counts unique "
    "nunique isnull isna notnull any all sum mean median std min max count corr groupby "
    "sort_values show figure subplot subplots title suptitle xlabel ylabel xlim ylim xticks "
    "yticks legend grid axis tight_layout savefig imshow plot scatter bar barh hist pie boxplot "
    "text set_title set_xlabel set_ylabel set_xlim set_ylim set_xticks set_yticks "
    "set_xticklabels set_yticklabels set_style set_size_inches tick_params subplots_adjust "
    "axhline axvline annotate colorbar countplot distplot histplot barplot heatmap kdeplot "
    "scatterplot lineplot violinplot pairplot jointplot catplot factorplot regplot lmplot "
    "despine iplot update_layout summary filterwarnings set_option listdir collect use seed"
)
"""Calls that only show or summarise. A statement made of nothing else cannot change a finding."""
FIGURES = words(
    "figure subplot subplots add_subplot make_subplots gca gcf twinx Figure Layout Scatter "
    "Scatter3d "
    "Bar Pie Box Histogram Heatmap WordCloud FacetGrid countplot distplot histplot barplot heatmap "
    "kdeplot scatterplot lineplot violinplot pairplot jointplot catplot factorplot regplot lmplot"
)
"""Calls whose result is a picture, and so leads to no model."""
DRAWING = FIGURES | words(
    "title suptitle xlim ylim xticks yticks axis plot scatter bar barh hist text set_title "
    "set_xlim set_ylim set_xticks set_yticks axhline axvline annotate fill_between update_layout"
)
"""The best of some scores, where it only goes into one of these, is no choice."""
WITHOUT_EFFECT = (
    DISPLAY
    | FIGURES
    | words(
        "join range list dict set sorted int float abs sqrt log arange linspace contains isin "
        "astype "
        "reset_index set_index sort_index dropna quantile tolist DataFrame Series Counter time now "
        "check_output decode add_trace append_trace fill_between line init_notebook_mode pointplot "
        "set_major_formatter update_xaxes update_yaxes close get_x get_width get_height "
        "plot_importance"
    )
)
"""Calls that change nothing, so that they do not matter if their result is thrown away."""
LAYERS = words(
    "Dense Conv1D Conv2D Conv3D Convolution2D Conv2DTranspose SeparableConv2D Conv1d Conv2d "
    "BatchNormalization BatchNorm1d BatchNorm2d Dropout SpatialDropout1D Activation ReLU LeakyReLU "
    "PReLU Flatten MaxPooling1D MaxPooling2D MaxPool2D MaxPool2d AveragePooling2D UpSampling2D "
    "GlobalAveragePooling1D GlobalAveragePooling2D GlobalMaxPooling1D GlobalMaxPool1D Embedding "
    "LSTM GRU CuDNNLSTM CuDNNGRU Bidirectional TimeDistributed Concatenate Add Reshape Input l2"
)
"""Parts of a network. How it is built has no bearing on which rows it sees."""
CALLED_BY_LIBRARY = words("forward __len__ __repr__ __str__ get_config")
"""Methods that the interpreter never runs for a network or a dataset."""
