"""What the browser is sent, refusing the NaN and infinity that `to_json` would write as null."""

import json

from ui.kit.widget import _encode


def to_json(value):
    return json.dumps(value, default=_encode, allow_nan=False)
