"""The backlog converges in both modes: `serve` alone, and with Redis and a worker."""

import pytest
import redis

from tests.bodies import PAGE, page_scores
from tests.live import Portal, eventually, free_port
from tests.portal.stand_ins import Receiver

LOSE_A_TASK = "CurrentScore.objects.update(level=4); Subject.objects.update(computed_revision=1)"


def buckets(api):
    return [row["bucket"] for row in api.read("/backlog/")["results"]]


def add_scored_subject(api):
    api.write("/projects/", {"name": "Shop"})
    subject = api.write("/projects/shop/subjects/", {"title": "Basket", "rubric": PAGE})["href"]
    assert api.write(f"{subject}reviews/", {"scores": page_scores(1, 1, 1, 1, 1)})["result"]["bucket"] == "P0"
    return subject


@pytest.mark.slow
def test_serve_alone_recomputes_at_once_and_sweeps(tmp_path):
    with Portal(tmp_path, REDIS_URL="") as portal:
        api = portal.serve(ANCHORLINE_SWEEP_SECONDS="1").api()
        add_scored_subject(api)
        assert buckets(api) == ["P0"]
        assert portal.run("manage", "shell", "-c", LOSE_A_TASK).returncode == 0
        eventually(lambda: buckets(api) == ["Healthy"])
        assert portal.stop(portal.server) == 0


@pytest.mark.slow
@pytest.mark.services
def test_a_worker_sweeps_at_start_and_then_takes_each_change(tmp_path):
    with Portal(tmp_path, ANCHORLINE_SWEEP_SECONDS="3600") as portal:
        api = portal.serve(worker=False).api()
        subject = add_scored_subject(api)
        assert (buckets(api), api.read("/backlog/")["recomputing"]) == ([], 1)
        assert redis.from_url(portal.env["REDIS_URL"]).delete("celery") == 1

        portal.work()
        assert buckets(api) == ["P0"]
        api.write(f"{subject}reviews/", {"scores": page_scores(4, 4, 4, 4, 4)})
        eventually(lambda: buckets(api) == ["Healthy"])


@pytest.mark.slow
@pytest.mark.services
def test_a_server_that_cannot_reach_redis_still_writes_and_the_schedule_catches_up(tmp_path):
    with Portal(tmp_path) as portal:
        api = portal.serve(worker=False, REDIS_URL=f"redis://127.0.0.1:{free_port()}/0").api()
        portal.work(ANCHORLINE_SWEEP_SECONDS="1")
        add_scored_subject(api)
        eventually(lambda: buckets(api) == ["P0"])


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["alone", pytest.param("worker", marks=pytest.mark.services)])
def test_a_webhook_is_delivered_off_the_request_and_tried_again(tmp_path, mode):
    env = {"ANCHORLINE_SWEEP_SECONDS": "1", **({"REDIS_URL": ""} if mode == "alone" else {})}
    with Portal(tmp_path, **env) as portal, Receiver() as receiver:
        api = portal.serve().api()
        subject = add_scored_subject(api)
        eventually(lambda: buckets(api) == ["P0"])
        hook = api.write("/projects/shop/webhooks/", {"url": receiver.url, "allow_private": True})
        receiver.faults.append(("POST", 503, {}, False))
        api.write(f"{subject}reviews/", {"scores": page_scores(4, 4, 4, 4, 4)})

        [delivery] = eventually(lambda: api.read(f"{hook['href']}deliveries/?state=done")["results"])
        assert [attempt["status"] for attempt in delivery["attempts"]] == [503, 200]
        [message] = receiver.verified(hook["secret"])
        assert (message["type"], message["data"]["after"]["bucket"]) == ("subject.bucket_changed", "Healthy")
