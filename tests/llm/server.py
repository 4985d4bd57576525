"""A scripted OpenAI-compatible server on loopback. By default it answers every Turnmill prompt.

with Server() as server:
    params = {"llm": server.settings}
"""

import json
import re
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import Random
from typing import NamedTuple

# What makes one scripted dialogue differ from the next.
CHATTER = {
    "zh": "天气 孩子 同事 开会 搬家 考试 看病 度假 婚礼 培训 加班 堵车 下雨 钓鱼 爬山 画展",
    "en": "weather kids work meeting moving exams holiday wedding training traffic rain hiking",
}
LINES = {
    "zh": [
        ("您好，请问有什么可以帮您？", "我想订票，最近{chatter}，事情挺多。"),
        ("请问您的出发地和目的地？", "{goal}，顺便说一句{chatter}。"),
        ("为您查到：1、08:30起飞，{price}元；2、14:00起飞，2990元。请问您选哪个？", "第一个吧。"),
        ("请问乘机人的姓名和电话？", "我叫周海涛，电话13912470386。"),
        ("已为您订好，票价{price}元，再见。", "谢谢。"),
    ],
    "en": [
        ("Hello, how can I help?", "I need a room, what with {chatter}."),
        ("Which city are you visiting?", "{goal}, because of {chatter}."),
        ("We have a twin at ${price} a night. Would you like it?", "Yes, please."),
        ("May I have your name?", "My name is Dana Whitfield."),
        ("Your room is booked at ${price} a night. Goodbye.", "Thank you."),
    ],
}


class Response(NamedTuple):
    status: int
    body: object
    headers: tuple = ()


def completion(content, finish="stop", tokens=(100, 50), **message):
    if not isinstance(content, str | None):
        content = json.dumps(content, ensure_ascii=False)
    choice = {"index": 0, "finish_reason": finish}
    choice["message"] = {"role": "assistant", "content": content, **message}
    usage = dict(zip(("prompt_tokens", "completion_tokens"), tokens, strict=True))
    return Response(200, {"object": "chat.completion", "choices": [choice], "usage": usage})


def error(status, message, code=None, **headers):
    pairs = tuple((name.replace("_", "-"), str(value)) for name, value in headers.items())
    return Response(status, {"error": {"message": message, "code": code}}, pairs)


def prompt(body):
    return "\n".join(message["content"] for message in body["messages"])


def task(body):
    """Write, Review, Rewrite, Paraphrase or Label."""
    match = re.match(r"# Task\n(\w+)", prompt(body))
    return match[1] if match else ""


def rows(body, tag):
    block = re.search(rf"<{tag}>\n(.*)\n</{tag}>", prompt(body), re.S)
    return [json.loads(line) for line in block[1].split("\n")] if block else []


def write(body):
    text = prompt(body)
    language = "zh" if "Simplified Chinese" in text else "en"
    rng, gap = Random(text), {"zh": "", "en": " and "}[language]
    goal = re.search(r"^Goal.*?: (\{.*)", text, re.M)
    goal = {slot: value for slot, value in json.loads(goal[1] if goal else "{}").items() if value}
    anomaly = re.search(r"^Anomaly: (\w+)", text, re.M)
    stages = re.findall(r"(\w+) \(", "".join(re.findall(r"^- stage:.*", text, re.M))) or [""]
    price, turns = rng.randrange(300, 900), []
    for number, pair in enumerate(LINES[language]):
        stage = stages[min(max(number - 1, 0), len(stages) - 1)]
        for speaker, line in zip(("system", "user"), pair, strict=True):
            chatter = gap.join(rng.sample(CHATTER[language].split(), 7))
            said = line.format(goal=" ".join(goal.values()) or "OK", chatter=chatter, price=price)
            turns.append({"speaker": speaker, "text": said, "labels": f"stage:{stage}"})
    turns[3]["labels"] += "; slot:" + "|".join(f"{slot}={value}" for slot, value in goal.items())
    turns[3]["labels"] += f"; anomaly:{anomaly[1]}" if anomaly else ""
    return {"turns": turns}


def reviewed(body):
    """The speaker, text and labels of each turn that a reviewer is shown."""
    string = r'"(?:[^"\\]|\\.)*"'
    lines = re.findall(rf"^\d+ (system|user) ({string}) ?({string})?$", prompt(body), re.M)
    return [(who, json.loads(text), json.loads(labels or '""')) for who, text, labels in lines]


def review(body, **changes):
    scores = dict.fromkeys(["alternation", "stage_order", "coherence", "recovery"], 5)
    return {"reason": "Sound.", **scores, "wrong": [], "missing": []} | changes


def rewrite(body, form):
    wanted = json.loads(prompt(body).rpartition("Turns to rewrite: ")[2])
    texts = {each["turn"]: each["text"] for each in rows(body, "dialogue")}
    return {"rewrites": [{"turn": e["turn"], "text": form(texts[e["turn"]])} for e in wanted]}


def label(body):
    """Gives each turn the first stage, and calls what follows 去 or "to " a departure."""
    stage = re.search(r"^- stage:.*?Names:\W*(\w+)", prompt(body), re.M | re.S)
    turns = []
    for number, text in re.findall(r'^(\d+) \w+ (".*")$', prompt(body), re.M):
        places = ["".join(each) for each in re.findall(r"去(..)|to ([A-Z]\w+)", text)]
        labels = [f"stage:{stage[1]}"] if stage else []
        labels += [f"slot:departure={each}" for each in places]
        turns.append({"turn": int(number), "labels": "; ".join(labels)})
    return {"turns": turns, "dialogue": ""}


def sensible(body):
    answers = {
        "Write": write,
        "Review": review,
        "Rewrite": lambda body: rewrite(
            body,
            lambda text: text + (" What else?" if text.isascii() else "请问您接下来想怎么办？"),
        ),
        "Paraphrase": lambda body: rewrite(
            body, lambda text: ("Well, " if text.isascii() else "那个，") + text
        ),
        "Label": label,
    }
    return answers.get(task(body), lambda body: "ok")(body)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append(body)
        self.server.arrivals.append((time.monotonic(), self.path, self.headers))
        answer = self.server.script(body)
        answer = sensible(body) if answer is None else answer
        status, content, headers = answer if isinstance(answer, Response) else completion(answer)
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for header in (*headers, ("content-type", "application/json")):
            self.send_header(*header)
        # A script that gives the length itself can promise more than it sends.
        if "content-length" in dict(headers):
            self.close_connection = True
        else:
            self.send_header("content-length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    """`script(body)` gives a Response, or the content of one, or None for the sensible answer."""

    request_queue_size = 256

    def __init__(self, script=lambda body: None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.script, self.requests, self.arrivals = script, [], []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.settings = {"base_url": self.url, "model": "scripted"}

    def asked(self, name):
        return [body for body in self.requests if task(body) == name]

    def handle_error(self, request, address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, address)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
