import json
import os
import time
from urllib.error import HTTPError
from urllib.request import Request, urlopen

SERVER = "http://127.0.0.1:7523"
TOKEN = os.environ.get("TERMPLACE_TOKEN") or input("Your token: ").strip()


def place(x: int, y: int, color: str) -> None:
    body = json.dumps({"color": color}).encode()
    headers = {"Authorization": f"Bearer {TOKEN}", "User-Agent": "termplace-bot"}
    request = Request(f"{SERVER}/api/pixels/{x}/{y}", body, headers, method="PUT")
    while True:
        try:
            print(json.load(urlopen(request, timeout=60)))
            return
        except HTTPError as error:
            if error.code != 429 and error.code < 500:  # 429 means that you are locked
                raise SystemExit(error.read().decode()) from None
            time.sleep(int(error.headers.get("Retry-After", "2")))
        except OSError as error:  # the server may be restarting
            print(f"Cannot reach {SERVER} ({error}); trying again")
            time.sleep(2)


for x, y in [(2, 1), (1, 2), (2, 2), (3, 2), (2, 3)]:  # a plus sign
    place(x, y, "#E50000")
