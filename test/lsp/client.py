"""A client of the language server, for tests and benchmarks."""

import json
import subprocess
from pathlib import Path
from typing import Any, Callable, Optional

Message = dict[str, Any]


class Client:
    def __init__(self, *options: str) -> None:
        self.server = subprocess.Popen(["pwadvise", "--lsp", *options],
                                       stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self.server.stdin and self.server.stdout
        self.input, self.output = self.server.stdin, self.server.stdout
        self.unread: list[Message] = []
        self.texts: dict[str, str] = {}
        self.serial = 0

    def write(self, data: bytes) -> None:
        self.input.write(data)
        self.input.flush()

    def frame(self, content: bytes) -> bytes:
        return b"Content-Length: %d\r\n\r\n" % len(content) + content

    def send(self, *messages: Message) -> None:
        """In one write, so that the server has them all before it begins on any."""
        texts = (json.dumps({"jsonrpc": "2.0", **each}, ensure_ascii=False) for each in messages)
        self.write(b"".join(self.frame(text.encode()) for text in texts))

    def receive(self, matches: Callable[[Message], bool]) -> Message:
        while not any(map(matches, self.unread)):
            length = int(self.output.readline().split(b":")[1])
            self.output.readline()
            self.unread.append(json.loads(self.output.read(length)))
        message = next(filter(matches, self.unread))
        self.unread.remove(message)
        return message

    def answer(self, number: Optional[int]) -> Message:
        return self.receive(lambda each: "method" not in each and each["id"] == number)

    def request(self, method: str, **params: Any) -> Message:
        self.serial += 1
        self.send({"id": self.serial, "method": method, "params": params})
        return self.answer(self.serial)

    def edit(self, name: str, text: str) -> Message:
        """The message that opens a buffer with this text, or gives it to one that is open."""
        self.serial += 1
        item = {"uri": uri_of(name), "version": self.serial}
        is_open, self.texts[name] = name in self.texts, text
        if is_open:
            return {"method": "textDocument/didChange",
                    "params": {"textDocument": item, "contentChanges": [{"text": text}]}}
        return {"method": "textDocument/didOpen",
                "params": {"textDocument": {**item, "languageId": "c", "text": text}}}

    def published(self, name: str, version: int) -> list[Message]:
        wanted = {"uri": uri_of(name), "version": version}.items()
        message = self.receive(lambda each: bool(wanted <= each.get("params", {}).items()))
        return list(message["params"]["diagnostics"])

    def diagnose(self, name: str, text: str) -> list[Message]:
        self.send(self.edit(name, text))
        return self.published(name, self.serial)

    def at(self, method: str, name: str, line: int, column: int = 0) -> Any:
        here = {"line": line, "character": column}
        return self.request(f"textDocument/{method}", textDocument={"uri": uri_of(name)},
                            position=here, range={"start": here, "end": here})["result"]


def uri_of(name: str) -> str:
    return Path(name).absolute().as_uri()


def applied(text: str, edits: list[Message]) -> str:
    lines = [line.encode("utf-16-le") for line in text.splitlines(keepends=True)]
    units = b"".join(lines)
    for edit in reversed(edits):
        start, end = (sum(map(len, lines[:place["line"]])) + 2 * place["character"]
                      for place in (edit["range"]["start"], edit["range"]["end"]))
        units = units[:start] + edit["newText"].encode("utf-16-le") + units[end:]
    return units.decode("utf-16-le")
