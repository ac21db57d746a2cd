"""`maycrawl watch` and `survey` on 1,000 loopback sites that each take 100 ms to answer."""

import asyncio
import resource
import tempfile
from pathlib import Path

from common import MAYCRAWL, PROJECT, run_measured

SITES = 1000
SHOP = PROJECT / "examples/shop"
POLLS = [
    ("first sight", "robots.txt", 0),
    ("nothing changed", "robots.txt", 0),
    ("every file changed", "robots-draft.txt", 1),
]


async def main() -> None:
    _, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(4 * SITES, hard_limit), hard_limit))
    body, answered = b"", 0

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        nonlocal answered
        await reader.readuntil(b"\r\n\r\n")
        await asyncio.sleep(0.1)
        answered += 1
        own = body + f"# answer from port {writer.get_extra_info('sockname')[1]}\n".encode()
        writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(own), own))
        writer.close()

    servers = [await asyncio.start_server(answer, "127.0.0.1", 0) for _ in range(SITES)]
    with tempfile.TemporaryDirectory() as folder:
        sites = Path(folder) / "sites.txt"
        ports = [server.sockets[0].getsockname()[1] for server in servers]
        sites.write_text("".join(f"http://127.0.0.1:{port}\n" for port in ports))
        body = (SHOP / "robots.txt").read_bytes()
        command = [MAYCRAWL, "survey", "--sites", str(sites), "--allow-private"]
        took, peak, status = await asyncio.to_thread(run_measured, command)
        assert (status, answered) == (0, SITES)
        print(f"{SITES:,} sites, survey: {took:.1f} s, {peak:.0f} MB")
        for what, options, requests in (
            ("file only", ["--file-only"], 1),
            ("with home page", [], 2),
        ):
            history = str(Path(folder) / f"{what}.db")
            command = [
                MAYCRAWL,
                "watch",
                "--once",
                "--sites",
                str(sites),
                "--db",
                history,
                *options,
            ]
            for poll, name, expected in POLLS:
                body, answered = (SHOP / name).read_bytes(), 0
                took, peak, status = await asyncio.to_thread(run_measured, command)
                assert (status, answered) == (expected, requests * SITES)
                print(f"{SITES:,} sites, {what}, {poll}: {took:.1f} s, {peak:.0f} MB")


if __name__ == "__main__":
    asyncio.run(main())
