"""Saves the states on stdin as BrowserGym saves an episode, in pickles of classes that the exporter cannot import."""

import base64
import collections
import gzip
import json
import os
import pickle
import sys
from pathlib import Path


class Record:
    def __init__(self, **fields):
        self.__dict__.update(fields)


class Array:
    """Pickles as a numpy array of one int64 does."""

    def __init__(self, number):
        self.number = number

    def __reduce__(self):
        return Array, (0,), (1, (1,), Record(), False, self.number.to_bytes(8, "little"))


class MakesFolder:
    def __reduce__(self):
        return os.mkdir, (str(episode / "code-was-run"),)


def save(name, value):
    with (gzip.open if name.endswith(".gz") else open)(episode / name, "wb") as stream:
        pickle.dump(value, stream)


episode = Path(sys.argv[1])
episode.mkdir()
save("exp_args.pkl", Record(env_args=Record(task_name="shop.sign-in", task_seed=7)))
save("goal_object.pkl.gz", ({"type": "text", "text": "Sign in"}, {"type": "image_url"}))
(episode / "summary_info.json").write_text('{"cum_reward": 1.0}')
for number, obs in enumerate(json.load(sys.stdin.buffer)):
    (episode / f"screenshot_step_{number}.png").write_bytes(base64.b64decode(obs.pop("screenshot")))
    obs.update(goal_object=None, active_page_index=Array(1))
    stats = collections.defaultdict(list, tokens=[1])
    save(f"step_{number}.pkl.gz", Record(action=obs.pop("action", None), obs=obs, stats=stats, agent_info=MakesFolder()))
