"""The methods and attributes of models, transformers, samplers and splitters, in any library."""

from leaklint.catalog.entry import entries

MEMBERS = [
    *entries("fit", "fit fit_generator", "shows_model"),
    *entries("fit", "partial_fit train_on_batch", "shows_model", "stateful"),
    *entries("fit", "adapt fit_on_texts build_vocab"),
    *entries("fit", "search", "tunes"),
    *entries("cross_validate", "grid_search randomized_search", signature="grid=param_grid X y cv"),
    *entries("cross_validate", "setup", "own_folds", signature="X=data y=target"),
    *entries("split_inside", "dataloaders", signature="X=source"),
    *entries("fit_transform", "fit_transform", "shows_model"),
    *entries("fit_predict", "fit_predict", "shows_model"),
    *entries("apply_fitted", "transform infer_vector get_vector impute_new_data"),
    *entries("apply_fitted", "transform_x_y", "both"),
    *entries("apply_fitted", "texts_to_sequences texts_to_matrix", "optional"),
    *entries("undo", "inverse_transform", "shows_model"),
    *entries(
        "predict",
        "predict predict_proba predict_log_proba decision_function predict_classes "
        "predict_generator predict_on_batch score_samples inplace_predict",
        "shows_model",
    ),
    *entries("score", "score", "shows_model", "accuracy"),
    *entries("score", "evaluate evaluate_generator test_on_batch", "shows_model"),
    *entries("score", "leaderboard model_performance", "optional"),
    *entries("fit_resample", "fit_resample fit_sample", "shows_model"),
    *entries(
        "fit_resample", "sample sample_with_timing remove_noise sample_from_conditions", "samplers"
    ),
    *entries("make_folds", "split"),
    *entries("set_params", "set_params"),
    *entries("prepare", "compile parameters", "shows_model"),
    *entries("weights", "get_weights"),
    *entries("weights", "state_dict", "view"),
    *entries("hold", "add"),
    *entries("save", "save save_weights save_model"),
    *entries("load_weights", "set_weights load_state_dict", "shows_model"),
    *entries("load_weights", "load_weights", "shows_model", "from_file"),
    *entries("load_weights", "load_model", "from_file"),
    *entries("reset", "reset_parameters", "shows_model"),
    *entries("reset", "apply"),
    *entries(
        "list_files", "flow_from_directory", "recursive", "ordered", signature="path=directory"
    ),
    *entries("flow", "flow", signature="X=x y"),
    *entries("flow", "flow_from_dataframe", signature="X=dataframe directory x_col y=y_col"),
    *entries("augment", "random_transform augment_image"),
    *entries("same_object", "to cuda cpu float double half eval train get_booster"),
    *entries("importances", "get_support", "learns"),
    *entries(
        "importances",
        "feature_importances_ coef_ scores_ pvalues_ ranking_ support_ k_feature_names_ "
        "k_feature_idx_ get_feature_names_out feature_importance get_feature_importance get_score "
        "get_fscore pvalues tvalues params shap_values",
    ),
    *entries("fitted_statistic", "mean_ scale_ var_ statistics_ components_ data_min_ data_max_"),
    *entries("fitted_output", "labels_ negative_outlier_factor_ embedding_ complete_data"),
    *entries("out_of_bag", "oob_score_ oob_prediction_ oob_decision_function_"),
    *entries("sample_indices", "sample_indices_"),
    *entries("steps", "steps"),
    *entries("best", "best_estimator_ estimator_"),
    *entries("inner", "booster_ named_steps model bestModel wv module"),
]
