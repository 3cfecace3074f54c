"""Keras, TensorFlow, torch and Hugging Face datasets."""

from leaklint.catalog.entry import entries, words

TABLES = {
    "keras tensorflow tf_keras": [
        *entries("model", "Sequential", "stateful", signature="layers"),
        *entries("model", "Model model_from_json", "stateful"),
        *entries("augmenter", "ImageDataGenerator", "optional"),
        *entries("transformer", "Normalization", "learns", "scales"),
        *entries("transformer", "Discretization TextVectorization", "learns"),
        *entries("transformer", "Tokenizer", "learns", signature="num_words"),
        *entries("model", "ModelCheckpoint", signature="filepath monitor verbose save_best_only"),
        *entries("model", "EarlyStopping", signature="monitor"),
        *entries(
            "dataset",
            "TimeseriesGenerator timeseries_dataset_from_array",
            signature="X=data y=targets",
        ),
        *entries(
            "statistic",
            "reduce_mean reduce_std reduce_variance reduce_sum",
            signature="X=input_tensor axis",
        ),
        *entries("statistic", "reduce_min reduce_max", "extreme", signature="X=input_tensor axis"),
        *entries(
            "augmenter",
            "RandomFlip RandomRotation RandomZoom RandomTranslation RandomContrast "
            "RandomBrightness",
        ),
        *entries(
            "list_files",
            "image_dataset_from_directory audio_dataset_from_directory",
            "recursive",
            signature="path=directory",
        ),
        *entries("list_files", "list_files", "pattern", signature="path=file_pattern"),
        *entries("list_files", "gfile.glob", "pattern", signature="path=pattern"),
        *entries("save_sample", "save_img", signature="path X=x"),
        *entries("save_sample", "write_file", signature="path=filename X=contents"),
        *entries("load_model", "load_model"),
        *entries("save", "save_model", signature="X=model path=filepath"),
        *entries("clone", "clone_model"),
        *entries("parameter", "Variable"),
        *entries("product", "matmul"),
        *entries("compare", "equal", "equal"),
        *entries("split_parts", "split_dataset", signature="X=dataset"),
        *entries("dataset", "from_tensor_slices", signature="X=tensors"),
        *entries("load", "load_img read_file", "one_row"),
        *entries("load", "load_data"),
        *entries("table", "convert_to_tensor constant"),
        *entries("augment", "flip_left_right flip_up_down rot90 random_rotation random_shift"),
        *entries("augment", "random_flip_left_right random_flip_up_down random_brightness"),
        *entries("stack", "concat", signature="arrays=values axis"),
    ],
    "torch": [
        *entries("model", "Sequential Module Linear", "stateful"),
        *entries(
            "loss",
            "CrossEntropyLoss BCELoss BCEWithLogitsLoss MSELoss L1Loss NLLLoss SmoothL1Loss",
        ),
        *entries(
            "metric",
            "cross_entropy binary_cross_entropy binary_cross_entropy_with_logits mse_loss nll_loss",
        ),
        *entries("save", "save", signature="X=obj path=f"),
        *entries("unpickle", "load"),
        *entries("dataset", "TensorDataset", signature="X y"),
        *entries("subset", "Subset", signature="X=dataset indices"),
        *entries("subset", "DataLoader", signature="X=dataset batch_size shuffle indices=sampler"),
        *entries("weighted_sampler", "WeightedRandomSampler"),
        *entries("repeat", "repeat_interleave", signature="X=input repeats axis=dim"),
        *entries("seed", "manual_seed"),
        *entries("parameter", "Parameter"),
        *entries("keep", "DataParallel DistributedDataParallel compile"),
        *entries(
            "initialise",
            "xavier_uniform_ xavier_normal_ kaiming_uniform_ kaiming_normal_ orthogonal_ "
            "init.normal_ init.uniform_ trunc_normal_",
        ),
        *entries("product", "matmul mm"),
        *entries("table", "tensor as_tensor from_numpy Tensor FloatTensor LongTensor stack"),
        *entries("table", "SubsetRandomSampler Variable"),
        *entries("split_parts", "random_split", signature="X=dataset at=lengths", well_known=True),
        *entries("stack", "cat concat vstack", signature="arrays=tensors axis=dim"),
        *entries("stack", "ConcatDataset", signature="arrays=datasets"),
        *entries("positions", "arange"),
        *entries("positions", "randperm", "random"),
        *entries("fresh", "zeros ones empty full zeros_like ones_like"),
        *entries("random_mask", "rand randn randn_like"),
        *entries("augment", "flip fliplr rot90"),
        *entries("statistic", "mean std var median sum", signature="X=input axis=dim"),
        *entries("statistic", "amin amax min max", "extreme", signature="X=input axis=dim"),
        *entries("compare", "eq", "equal"),
    ],
    "datasets": [
        *entries("load_parts", "load_dataset"),
        *entries("mapping", "DatasetDict"),
        *entries("stack", "interleave_datasets", signature="arrays=datasets"),
        *entries("load", "load_from_disk", "from_file"),
        *entries("table", "from_pandas from_dict"),
        *entries("stack", "concatenate_datasets", signature="arrays=dsets info split axis"),
    ],
}

PART_METHODS = words(
    "map filter shuffle remove_columns rename_column rename_columns select_columns cast_column "
    "class_encode_column with_format with_transform flatten"
)
"""Methods of a dict of Hugging Face data sets, which apply to each of them."""
ACCURACIES = words(
    "accuracy acc binary_accuracy categorical_accuracy sparse_categorical_accuracy Accuracy "
    "BinaryAccuracy CategoricalAccuracy SparseCategoricalAccuracy"
)
NETWORK_BASES = frozenset({"Module", "Model", "LightningModule"})
