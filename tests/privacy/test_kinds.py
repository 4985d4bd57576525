import ipaddress
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from stdnum import iban, imei
from stdnum.gb import nhs, utr
from stdnum.us import rtn, ssn

from devtools.leaks import leaked
from scripts.render_kinds import PAGE, rendered
from tests.privacy.talk import anonymized, configured, said, talk
from turnmill.corpus.records import layer
from turnmill.language.lexicon import group, word_lists
from turnmill.personal.checksums import holds
from turnmill.personal.kinds import KINDS
from turnmill.privacy.tagger.model import tagger


def shape(pattern):
    return re.compile(pattern).fullmatch


def checked(check):
    return lambda value: holds(check, re.sub(r"\W", "", value))


@pytest.mark.parametrize(
    ("text", "kind", "is_valid"),
    [
        ("My SSN is «536-22-1984», thanks", "id", ssn.is_valid),
        (
            "my national insurance number is «JG 10 37 59 C»",
            "id",
            shape(r"[A-Z]{2}( \d\d){3} [A-D]"),
        ),
        ("身份證號碼係«K482913(4)»", "id", checked("hong_kong_id")),
        ("身分證字號是«F228741596»", "id", checked("taiwan_id")),
        ("my UTR is «1955839661»", "tax_number", utr.is_valid),
        ("NHS number «943 476 5919» if that helps", "health_number", nhs.is_valid),
        (
            "driving licence number «MORGA753116SM9IJ»",
            "licence",
            shape(r"[A-Z]{5}\d{6}[A-Z]{2}\d[A-Z]{2}"),
        ),
        ("pay it to «GB82 WEST 1234 5698 7654 32» please", "iban", iban.is_valid),
        ("the sort code is «20-45-77»", "sort_code", shape(r"\d\d-\d\d-\d\d")),
        ("routing number «021000021»", "sort_code", rtn.is_valid),
        ("the postcode is «LS6 2AB»", "postcode", shape(r"[A-Z]{2}\d \d[A-Z]{2}")),
        ("call me on «07700 900461»", "phone", shape(r"07\d{3} \d{6}")),
        ("call me on «415-555-0192»", "phone", shape(r"[2-9]\d\d-[2-9]\d\d-\d{4}")),
        ("my IP is «203.0.113.57» today", "ip_address", ipaddress.ip_address),
        ("it shows «2001:db8:85a3::8a2e:370:7334» now", "ip_address", ipaddress.ip_address),
        ("the MAC is «3C:22:FB:9A:10:4E»", "mac_address", shape(r"(?:[\dA-F]{2}:){5}[\dA-F]{2}")),
        ("IMEI «356938035643809»", "imei", imei.is_valid),
        ("the VIN is «1HGCM82633A004352»", "vin", checked("vin")),
        ("定位是«30.57281,104.06632»", "coordinates", shape(r"\d\d\.\d{5},1\d\d\.\d{5}")),
        (
            "see «https://shop.test/reset/9f8a7c6e?u=lenab»",
            "url",
            shape(r"https://shop\.test/\w+/\w+\?u=\w+"),
        ),
        ("my password is «Sunflower!92» now", "password", shape(r"[A-Z][a-z]{8}!\d\d")),
        ("工号«80417»为您服务", "staff_number", shape(r"\d{5}")),
        ("病历号是«00384719»", "record_number", shape(r"\d{8}")),
    ],
)
def test_each_kind_is_logged_as_itself_and_stays_valid(private, text, kind, is_valid):
    before, value, after = re.split("[«»]", text)
    turn = anonymized(private, talk("Hello", before + value + after)).turns[1]
    [label] = layer(turn, "surrogate")
    assert (label.name, turn.text) == (kind, before + label.value + after)
    assert is_valid(label.value) and not leaked(kind, value, value, label.value)


@pytest.mark.parametrize(
    ("check", "valid", "invalid"),
    [
        ("hong_kong_id", "A1234563", "A1234564"),
        ("taiwan_id", "A123456789", "A123456788"),
        ("vin", "1HGCM82633A004352", "1HGCM82633A004353"),
        ("iban_digits", "GB82WEST12345698765432", "GB83WEST12345698765432"),
    ],
)
def test_check_digits(check, valid, invalid):
    assert holds(check, valid) and not holds(check, invalid)


@given(st.integers(1000, 10**19), st.sampled_from(["", "SF", "KT-"]))
def test_an_order_number_has_one_surrogate_across_the_corpus(private, number, prefix):
    order = f"{prefix}{number}"
    alone = said(private, "请提供一下订单号", f"订单号{order}")[1]
    among = said(
        private, "您好", f"电话13800138000，订单号{prefix}{number + 1}，还有订单号{order}"
    )[1]
    assert among.endswith(alone) and order not in alone


@pytest.mark.parametrize(
    ("date", "pattern"),
    [
        (
            "14th of the 6th 1972",
            r"(?:1[3-9]|2[0-8])(?:st|nd|rd|th) of the \d\d?\w\w 19(?:6[7-9]|7[01])",
        ),
        ("march third nineteen seventy eight", r"(?!march)[a-z]+ [a-z]+ nineteen seventy [a-z]+"),
        ("7/14/2009", r"\d\d?/\d\d/200[4-8]"),
        ("19880412", r"198[3-7](?:0\d|1[0-2]){2}"),
        ("一九八七年三月二十三", "一九八[二三四五六]年[^三]{1,2}月.{2,3}"),
    ],
)
def test_a_birth_date_stays_a_date(private, date, pattern):
    question = "What is your date of birth?" if date.isascii() else "您的出生日期是"
    new = said(private, question, date)[1]
    assert re.fullmatch(pattern, new) and not leaked("dob", date, date, new)


def test_a_name_goes_whole_in_any_script(private):
    new = said(private, "May I have your full name?", "Nguyễn Thị Hạnh")[1]
    assert len(new.split()) == 3 and not re.search("Nguy|yễn|Thị|ạnh", new)


@pytest.mark.parametrize("number", ["0800 111 999", "0300 790 6801", "1-800-555-0100"])
def test_a_public_service_number_stays(private, number):
    text = f"If it happens again, please call {number} at once."
    assert said(private, text) == [text]


def test_a_placeholder_stands_for_a_whole_value():
    text = "I'm Dana Kowalczyk, dana.k@corp-mail.com, at 14 Elm Grove, on 415 555 0192"
    new = said(configured(style="placeholder"), "Hello", text)[1]
    assert new == "I'm <NAME_1>, <EMAIL_1>, at <ADDRESS_1>, on <PHONE_1>"


def test_the_table_has_every_tag_and_cue_and_the_docs_have_the_table():
    assert {tag for kind in KINDS.values() for tag in kind.tags} == set(tagger().tags)
    assert set(group(word_lists("personal"), "cues")) <= set(KINDS)
    page = PAGE.read_text("utf-8")
    assert rendered(page) == page and "| `iban` |" in page
