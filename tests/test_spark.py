"""One cluster on loopback, whose two executors are processes of their own and can reach no hub model."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import polars as pl
import pyarrow as pa
import pyspark
import pytest
from hypothesis import given
from hypothesis import strategies as st
from polars.testing import assert_frame_equal
from pyspark.sql import SparkSession

from aspectra import AspectraError
from aspectra.spark import _pieces, analyze, unread

ODD_TEXTS = [None, "", "  ", "N/A", "🙂 Rude staff, <b>dirty</b> room"]


@pytest.fixture(scope="module")
def connect_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture(scope="module")
def spark(tmp_path_factory, connect_port):
    home, hub = tmp_path_factory.mktemp("spark"), tmp_path_factory.mktemp("empty-hub")
    for name in ("bin", "jars", "python"):  # a home of its own, since workers write into theirs
        (home / name).symlink_to(Path(pyspark.__file__).parent / name)
    quick_start = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
    settings = {
        "spark.master": "local-cluster[2,1,1024]",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.extraJavaOptions": quick_start,
        "spark.executor.extraJavaOptions": quick_start,
        "spark.scheduler.minRegisteredResourcesRatio": 1,
        "spark.scheduler.maxRegisteredResourcesWaitingTime": "180s",
        "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.connect.grpc.binding.port": connect_port,
        "spark.ui.enabled": False,
        "spark.ui.showConsoleProgress": False,
        "spark.sql.warehouse.dir": str(home / "warehouse"),
        "spark.sql.execution.arrow.maxRecordsPerBatch": 25,
        "spark.executorEnv.HF_HOME": str(hub),
        "spark.executorEnv.HF_HUB_CACHE": str(hub),
        "spark.executorEnv.HF_HUB_OFFLINE": "1",
        "spark.executorEnv.ASPECTRA_CACHE_MB": "an error if it were read",
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_HOME", str(home))
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        with SparkSession.builder.config(map=settings).getOrCreate() as session:
            yield session


def in_spark(spark, reviews, partitions):
    return spark.createDataFrame(reviews.to_arrow()).repartition(partitions)


def assert_same(found, wanted):
    assert wanted["aspect"].n_unique() > 2
    order = ["id", "column", "start", "aspect"]
    assert_frame_equal(found.sort(order), wanted.sort(order), abs_tol=0.001, rel_tol=0)


@pytest.mark.parametrize("name", ["demo_model", "fast_model"])
def test_results_equal_a_local_run(spark, request, name, demo_texts):
    model, texts = request.getfixturevalue(name), ODD_TEXTS + demo_texts[:120]
    reviews = pl.DataFrame({"key": [f"{row:03}" for row in range(len(texts))], "review": texts})
    given = request.getfixturevalue("demo_model_folder") if name == "demo_model" else model
    found = pl.DataFrame(analyze(given, in_spark(spark, reviews, 4), id="key").toArrow())
    assert_same(found.drop("row"), model.analyze(reviews, id="key").mentions.drop("row"))
    assert found["reason"].n_unique() > 3
    assert found["row"].n_unique() == found["id"].n_unique() == found.select("row", "id").n_unique()


def test_the_reviews_that_a_local_run_marks_as_unread_are_listed_and_have_no_mentions(spark, fast_model, demo_texts):
    foreign = ["Das Zimmer war schmutzig und das Personal war unfreundlich.", "La habitación estaba muy sucia y fría."]
    reviews = pl.DataFrame({"review": [*[None] * 25, *ODD_TEXTS, *demo_texts[:28], *foreign]}).with_row_index("key")
    frame = in_spark(spark, reviews.cast({"key": pl.Int64}), 1)
    found = unread(fast_model, frame, id="key").select("id", "unread").collect()
    local = fast_model.analyze(reviews).reviews.select("row", "unread").drop_nulls().rows()
    assert sorted(map(tuple, found)) == local == [(58, "de"), (59, "es")]
    assert analyze(fast_model, frame, id="key").agg({"id": "max"}).first()[0] == 57


def test_several_columns_with_any_names_and_an_id_that_keeps_its_type(spark, fast_model, demo_texts):
    reviews = pl.DataFrame(
        {
            "row": [2**60 + row for row in range(30)],
            "Q1. `Why`?": demo_texts[:30],
            "id": ["breakfast", None, "the bed"] * 10,
            "text": ["wifi", "none", None] * 10,
        }
    )
    roles = {"text": "q1. `why`?", "pros": ["id"], "cons": "text", "id": "row"}
    found = pl.DataFrame(analyze(fast_model, in_spark(spark, reviews, 2), **roles).toArrow())
    wanted = fast_model.analyze(reviews, **roles).mentions.cast({"id": pl.Int64})
    assert_same(found.drop("row"), wanted.drop("row"))


def test_row_is_the_local_one_in_a_single_partition_however_it_is_cut_up(spark, fast_model, demo_texts):
    # A batch with no text at all, and then one of more than a piece.
    texts = [None] * 25 + [demo_texts[0], "quiet " * 170_000, *demo_texts[:30]]
    frame = spark.createDataFrame(pa.table({"anything": texts})).coalesce(1)
    found = pl.DataFrame(analyze(fast_model, frame).toArrow())
    assert_frame_equal(found, fast_model.analyze({"anything": texts}).mentions, abs_tol=0.001, rel_tol=0)
    assert analyze(fast_model, frame.where("false")).collect() == []


def test_workers_keep_the_model_and_use_one_core_each(spark, fast_model):
    def look(batches):
        import polars

        from aspectra.base.parallel import cores
        from aspectra.spark import _load_in_worker

        list(batches)
        loads = _load_in_worker.cache_info()
        facts = [os.getppid(), loads.hits, loads.misses, max(cores(), polars.thread_pool_size())]
        yield pa.record_batch([[fact] for fact in facts], names=["daemon", "hits", "loads", "threads"])

    reviews = spark.range(8, numPartitions=8)
    assert analyze(fast_model, reviews.selectExpr("'Rude staff'")).count() == 8
    workers = reviews.mapInArrow(look, "daemon long, hits long, loads long, threads long").collect()
    assert len({worker.daemon for worker in workers}) == 2
    assert all(worker.loads <= 2 and worker.threads == 1 for worker in workers)  # these tests have two models
    assert sum({worker.daemon: worker.hits for worker in workers}.values()) >= 6


def test_a_stream_gives_the_mentions_of_a_local_run(spark, fast_model, demo_texts, tmp_path):
    reviews = pl.DataFrame({"key": [f"{row:02}" for row in range(30)], "review": demo_texts[:30]})
    (tmp_path / "in").mkdir()
    for first in (0, 15):
        reviews.slice(first, 15).write_parquet(tmp_path / f"in/{first}.parquet")
    stream = spark.readStream.load(str(tmp_path / "in"), schema="key string, review string", maxFilesPerTrigger=1)
    writer = analyze(fast_model, stream, id="key").writeStream.trigger(availableNow=True)
    writer.start(str(tmp_path / "out"), checkpointLocation=str(tmp_path / "state")).awaitTermination()
    found = pl.read_parquet(tmp_path / "out/*.parquet")
    assert_same(found.drop("row"), fast_model.analyze(reviews, id="key").mentions.drop("row"))
    assert found["reason"].n_unique() > 3
    assert found["row"].is_null().all()


def test_spark_connect_ships_the_model_and_gives_the_same_results(spark, connect_port, demo_model, demo_texts):
    from pyspark.sql.connect.session import SparkSession as Remote

    reviews = pl.DataFrame({"key": [f"{row:02}" for row in range(20)], "review": demo_texts[:20]})
    remote = Remote(f"sc://127.0.0.1:{connect_port}")
    try:
        frame = remote.createDataFrame(reviews.to_arrow()).coalesce(1)
        analyze(demo_model, frame)  # a second call must not clash with the first one's archive
        found = pl.DataFrame(analyze(demo_model, frame, id="key").toArrow())
    finally:
        remote.client.close()
    assert_same(found.drop("row"), demo_model.analyze(reviews, id="key").mentions.drop("row"))


@pytest.mark.parametrize(
    ("roles", "cause"),
    [
        ({}, "Name the text with text=. The columns are 'title', 'body'"),
        ({"text": "bodi"}, "Did you mean 'body'"),
        ({"text": "body", "id": "key"}, "no column 'key' for id="),
        ({"text": "body", "cons": "body"}, "two of text=, pros= and cons="),
    ],
)
def test_a_wrong_column_is_refused_on_the_driver(spark, fast_model, roles, cause):
    with pytest.raises(AspectraError, match=cause):
        analyze(fast_model, spark.sql("SELECT 'a' AS title, 'b' AS body"), **roles)


def test_wrong_arguments_are_named(fast_model):
    with pytest.raises(AspectraError, match="not a Spark DataFrame"):
        analyze(fast_model, ["Rude staff"])
    with pytest.raises(AspectraError, match="Model or its folder"):
        analyze(["Rude staff"], fast_model)


@given(st.lists(st.none() | st.integers(0, 900).map(lambda size: "é" * size), max_size=40))
def test_pieces_hold_every_row_once_and_little_text(texts):
    seen = []
    for first, piece in _pieces(pl.DataFrame({"text": texts}, {"text": pl.String}), 500):
        assert first == len(seen)
        assert sum(len(text or "") for text in piece["text"][:-1]) < 500
        seen += piece["text"].to_list()
    assert seen == texts


def test_a_cell_past_the_limit_is_refused():
    with pytest.raises(AspectraError, match="2,000,000 characters"):
        next(_pieces(pl.DataFrame({"text": ["x" * 2_000_001]}), 500))


def test_without_the_extra_the_import_names_it():
    script = "import sys; sys.modules['pyspark'] = None; import aspectra.spark"
    assert ".[spark]" in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
