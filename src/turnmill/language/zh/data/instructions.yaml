# What the examples of the CRSA export ask a model to do.
annotate: 阅读这段客服对话，用 JSON 给出最后一轮的 Context、Dialogue 和 Slots。
respond: 这是一段客服对话到目前为止的标注。请写出客服的下一句话。
