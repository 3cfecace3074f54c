"""Libraries for images and audio: loading, altering and saving one sample, and listing many."""

from leaklint.catalog.entry import entries

TABLES = {
    "cv2": [
        *entries("load", "imread imdecode", "one_row"),
        *entries("augment", "flip rotate warpAffine warpPerspective convertScaleAbs"),
        *entries("save_sample", "imwrite", signature="path=filename X=img"),
    ],
    "skimage": [
        *entries("load", "imread", "one_row"),
        *entries("augment", "rotate random_noise warp adjust_gamma"),
        *entries("save_sample", "imsave", signature="path=fname X=arr"),
    ],
    "PIL": [
        *entries("load", "open", "one_row"),
        *entries("augment", "mirror flip Brightness Contrast Color Sharpness"),
    ],
    "imageio matplotlib": [
        *entries("load", "imread", "one_row"),
        *entries("save_sample", "imwrite imsave", signature="path=uri X=im"),
    ],
    "librosa": [
        *entries("load", "load", "one_row"),
        *entries("augment", "pitch_shift time_stretch"),
        *entries("save_sample", "write_wav", signature="path X=y"),
        *entries("list_files", "find_files", "recursive", signature="path=directory"),
    ],
    "soundfile": [
        *entries("load", "read", "one_row"),
        *entries("save_sample", "write", signature="path=file X=data"),
    ],
    "pydub": entries("load", "from_file from_wav from_mp3", "one_row"),
    "nibabel": entries("load", "load read", "one_row"),
    "pydicom": entries("load", "dcmread read_file", "one_row"),
    "torchvision": [
        *entries("load", "read_image decode_image", "one_row"),
        *entries("list_files", "ImageFolder DatasetFolder", "recursive", signature="path=root"),
        *entries(
            "augment",
            "hflip vflip rotate affine adjust_brightness adjust_contrast adjust_saturation "
            "adjust_hue adjust_gamma",
        ),
        *entries("model", "Compose RandomApply RandomChoice", signature="layers=transforms"),
        *entries(
            "augmenter",
            "RandomHorizontalFlip RandomVerticalFlip RandomRotation RandomAffine RandomPerspective "
            "RandomResizedCrop RandomErasing ColorJitter GaussianBlur AutoAugment RandAugment",
        ),
        *entries("save_sample", "save_image write_png write_jpeg", signature="X=tensor path=fp"),
    ],
    "torchaudio": [
        *entries("load", "load", "one_row"),
        *entries("augment", "pitch_shift speed add_noise"),
        *entries("augmenter", "PitchShift TimeStretch Speed TimeMasking FrequencyMasking Vol"),
        *entries("save_sample", "save", signature="path=uri X=src"),
    ],
    "albumentations audiomentations imgaug": [
        *entries("augmenter", "*"),
        *entries("model", "Compose OneOf SomeOf Sequential", signature="layers=transforms"),
        *entries(
            "model",
            "Resize Normalize CenterCrop Crop PadIfNeeded LongestMaxSize SmallestMaxSize ToTensor "
            "ToTensorV2 ToGray ToFloat Resample Trim BboxParams",
        ),
    ],
    "imutils": entries("list_files", "list_images list_files", "recursive", signature="path"),
    "splitfolders": [
        *entries("copy_folder", "ratio", "random", signature="X=input path=output seed ratio"),
        *entries("copy_folder", "fixed", "random", signature="X=input path=output"),
    ],
}
