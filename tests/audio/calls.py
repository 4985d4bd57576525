"""Short calls, each within one of Whisper's windows."""

from functools import cache

from devtools.recordings import MANDARIN, Line, converse

MODEL = "openai/whisper-base"
ENGLISH = [
    Line(0, "Thank you for calling. How can I help you?"),
    Line(1, "I'm calling because my parcel never arrived."),
    Line(0, "I am sorry to hear that. May I have your name?", -0.3),
    Line(1, "My name is Helen Abbott."),
    Line(0, "What is your phone number?", 0.3),
    Line(1, "It is four one five, five five five, two six seven one."),
    Line(0, "Thank you. We will send a new one today."),
    Line(1, "That is good. Goodbye.", -0.2),
]
CHINESE = [
    Line(0, "您好，请问有什么可以帮您？"),
    Line(1, "我的快递一直没有收到，我想查一下。"),
    Line(0, "请问您的手机号码是多少？"),
    Line(1, "一三八，九六五四，一二七零。"),
    Line(0, "请问还有其他问题吗？"),
    Line(1, "没有问题，谢谢。"),
]
VOICES = ("ljspeech", "john")


@cache
def english():
    return converse(ENGLISH, VOICES)


@cache
def chinese():
    return converse(CHINESE, MANDARIN)
