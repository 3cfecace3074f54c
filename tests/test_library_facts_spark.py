"""Spark's column functions and transformers, in a local session."""

import shutil

import pytest
from test_library_facts import contained, need, pytestmark, same, sample, table  # noqa: F401


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    if not shutil.which("java"):
        pytest.skip("needs Java")
    builder = need("pyspark.sql:SparkSession").builder.master("local[1]")
    settings = {
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": "1",
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.chdir(tmp_path_factory.mktemp("spark"))
        with builder.config(map=settings).getOrCreate() as session:
            yield session


@pytest.fixture
def functions():
    return need("pyspark.sql.functions")


def values(frame, column="id"):
    return [row[column] for row in frame.collect()]


def test_where_picks_rows_in_every_form(spark, functions):
    rows = spark.range(4)
    for test in ("id > 1", rows.id > 1, rows["id"] > 1, functions.col("id") > 1):
        assert values(rows.where(test)) == values(rows.filter(test)) == [2, 3]


def test_exploding_an_array_copies_each_row(spark, functions):
    copies = functions.explode(functions.array([functions.lit(each) for each in range(3)]))
    assert values(spark.range(2).withColumn("copy", copies)) == [0, 0, 0, 1, 1, 1]


def test_mean_reads_all_rows(spark, functions):
    assert spark.range(4).select(functions.mean("id")).first()[0] == 1.5


def test_word2vec_learns_from_the_fitted_rows(spark):
    rows = spark.sql("select array('red', 'wine') as words")
    learner = need("pyspark.ml.feature:Word2Vec")(minCount=1, inputCol="words", outputCol="vector")
    assert sorted(values(learner.fit(rows).getVectors(), "word")) == ["red", "wine"]


def test_the_target_encoder_reads_the_column_named_label(spark):
    rows = spark.sql("select * from values (0, 1), (0, 0), (1, 1) as rows(site, label)")
    encoder = need("pyspark.ml.feature:TargetEncoder")(inputCol="site", outputCol="rate")
    assert values(encoder.fit(rows).transform(rows), "rate") == [0.5, 0.5, 1]
