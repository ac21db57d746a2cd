import json

import pytest


@pytest.fixture
def webhook(new_site):
    hook = new_site()
    hook.serve("/t0ps3cret")
    hook.notify = f"json://127.0.0.1:{hook.port}/t0ps3cret"
    hook.messages = lambda: [json.loads(request.body)["message"] for request in hook.requests]
    return hook
