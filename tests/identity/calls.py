"""Made-up calls that are all different, and files of them."""

import csv
import json

CITIES = (
    "北京",
    "上海",
    "广州",
    "深圳",
    "成都",
    "杭州",
    "武汉",
    "西安",
    "南京",
    "重庆",
    "厦门",
    "昆明",
)
WISHES = ("改签", "退票", "升舱", "选座", "开发票", "加行李", "订餐", "补里程")
OPENING = "您好，请问有什么可以帮您"


def exchange(rng):
    """What the user asks, and the answer."""
    start, end = rng.sample(CITIES, 2)
    wish, day = rng.choice(WISHES), f"{rng.randint(1, 12)}月{rng.randint(1, 28)}日"
    return [
        ("user", f"我{day}从{start}飞{end}的航班想{wish}"),
        ("system", f"好的，去{end}的这班可以{wish}，费用是{rng.randint(20, 990)}元"),
    ]


def call(rng, exchanges=2):
    turns = [turn for _ in range(exchanges) for turn in exchange(rng)]
    return [("system", OPENING), *turns]


def with_phone(turns, number):
    return [*turns, ("user", f"我的手机号是{number}"), ("system", "好的，已经记下了")]


def write_calls(path, calls):
    """Pairs of an id and turns, as JSON Lines or as a table. An id of None is left out."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            names = {"user": "客户", "system": "客服"}
            rows = [(id, names[who], text) for id, turns in calls for who, text in turns]
            csv.writer(file).writerows([("会话ID", "角色", "内容"), *rows])
        for id, turns in calls if path.suffix != ".csv" else ():
            record = {"turns": [{"speaker": who, "text": text} for who, text in turns]}
            print(json.dumps({"id": id} | record if id else record, ensure_ascii=False), file=file)
