import json
import os
import re
import shutil
import zipfile

import numpy as np
import pytest
from typer.testing import CliRunner

from devtools.commands import configure, rows, run
from devtools.error_rates import error_rate
from devtools.recordings import RATE, converse, mixed, on_the_line, record, speak
from tests.audio.calls import CHINESE, ENGLISH, MODEL, VOICES, chinese, english
from tests.workspaces import make_workspace
from turnmill.audio.models import load_whisper, model_folder
from turnmill.cli.app import app
from turnmill.corpus.records import Dialogue
from turnmill.errors import TurnmillError
from turnmill.flows.prepare import check_sources
from turnmill.formats.read import read_source
from turnmill.formats.settings import Source
from turnmill.tasks.runner import run_stage

ROLES = ("system", "user")


def transcribe(audio, out, *options, model=MODEL):
    arguments = ["transcribe", audio, "--out", out, "--model", model, *options]
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).output


def read(source):
    found = list(read_source(source))
    kept = {each.origin.file: each for each in found if isinstance(each, Dialogue)}
    return kept | {each.file: each.reason for each in found if not isinstance(each, Dialogue)}


def rate(lines, dialogue):
    assert [each.speaker for each in dialogue.turns] == [ROLES[each.side] for each in lines]
    return error_rate((a.text, b.text) for a, b in zip(lines, dialogue.turns, strict=True))


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    """A folder of recordings, beside its transcripts."""
    folder = tmp_path_factory.mktemp("calls")
    audio = folder / "audio"
    # The agent is on the second channel, so only the words can say who is who.
    record(audio / "stereo.wav", on_the_line(english().sides)[::-1]).chmod(0o600)
    record(audio / "mono.mp3", mixed(english().sides), "libmp3lame")
    record(audio / "may/mandarin.wav", on_the_line(chinese().sides), "pcm_alaw")
    record(audio / "alone.wav", english().sides[:1, : 4 * RATE])
    record(audio / "silent.wav", np.zeros((2, RATE)))
    (audio / "damaged.wav").write_bytes(b"RIFF" + bytes(range(256)))
    (audio / "empty.mp3").touch()
    return folder, transcribe(audio, folder / "out")


@pytest.fixture
def copy(done, tmp_path):
    return shutil.copytree(done[0], tmp_path / "copy")


def test_stereo_is_as_good_as_the_bare_model_on_clean_speech(done):
    model = load_whisper(MODEL, "cpu")
    clean = (speak(each.text, VOICES[each.side]) for each in ENGLISH)
    heard = ("".join(s.text for s in model.transcribe(e, "en", beam_size=1)[0]) for e in clean)
    bare = error_rate(zip((each.text for each in ENGLISH), heard, strict=True))
    assert rate(ENGLISH, read(done[0] / "out")["stereo.wav.json"]) <= bare + 0.02


def test_one_channel_and_mandarin(done):
    found = read(done[0] / "out")
    assert rate(ENGLISH, found["mono.mp3.json"]) < 0.2
    mandarin = found["may/mandarin.wav.json"]
    assert rate(CHINESE, mandarin) < 0.4
    text = "".join(each.text for each in mandarin.turns)
    assert "请问" in text and not re.search("[請問號碼沒謝題嗎]", text)


def test_a_transcript_has_times_and_is_as_private_as_its_recording(done):
    file = done[0] / "out/stereo.wav.json"
    times = [(each["start"], each["end"]) for each in json.loads(file.read_bytes())["segments"]]
    assert np.array(times) == pytest.approx(np.array(english().times), abs=0.35)
    assert file.stat().st_mode & 0o777 == 0o600


def test_a_bad_recording_costs_only_itself(done):
    folder, output = done
    reasons = {
        "alone.wav": "no_speakers",
        "damaged.wav": "damaged_recording",
        "empty.mp3": "damaged_recording",
        "silent.wav": "silent_recording",
    }
    assert "7 recordings: 3 transcribed" in output
    for name, reason in reasons.items():
        assert f"{name}: {reason}" in output
        assert read(folder / "out")[f"{name}.json"] == reason
    assert "How can I help you" in (folder / "out/alone.wav.json").read_text()


def test_what_is_done_is_skipped_even_if_touched_and_what_changed_is_not(copy):
    os.utime(copy / "audio/stereo.wav", (0, 0))
    # No model is loaded where there is nothing to do.
    output = transcribe(copy / "audio", copy / "out", model="none")
    assert "3 done before" in output and "Another model made 3" in output
    shutil.copy(copy / "audio/stereo.wav", copy / "audio/damaged.wav")
    assert "1 transcribed, 3 done before" in transcribe(copy / "audio", copy / "out")
    found = read(copy / "out")
    assert found["damaged.wav.json"].turns == found["stereo.wav.json"].turns


def test_an_archive_stays_inside_the_folder_and_replaces_no_namesake(copy):
    before = (copy / "out/stereo.wav.json").read_bytes()
    short = record(copy / "new/stereo.wav", converse(ENGLISH[:2], VOICES).sides)
    with zipfile.ZipFile(copy / "new/calls.zip", "w") as archive:
        archive.write(short, "inner/call.wav")
        archive.writestr("../../../outside.wav", b"")
    # A folder in CTranslate2's format is a model too.
    assert "2 transcribed" in transcribe(
        copy / "new", copy / "out", model=model_folder(MODEL, "int8")
    )
    found = read(copy / "out")
    assert found["stereo.wav.2.json"].turns == found["calls.zip/inner/call.wav.json"].turns
    assert (copy / "out/stereo.wav.json").read_bytes() == before
    assert not list(copy.parent.glob("outside*")) + list(copy.glob("outside*"))
    assert "2 done before" in transcribe(copy / "new", copy / "out")


def test_a_source_reads_its_transcripts_once_and_after_its_recordings_are_gone(copy):
    def kept(**settings):
        return sum(isinstance(each, Dialogue) for each in read_source(Source(**settings)))

    assert kept(path=str(copy), transcripts=str(copy / "out")) == 3
    (copy / "none").mkdir()
    assert kept(path=str(copy / "none"), transcripts=str(copy / "out"), exclude=["*.mp3"]) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--language", "chinese"], "knows no language 'chinese'"),
        (["--model", "no-such-model"], "Cannot load the speech model"),
        (["--device", "tpu"], "device"),
    ],
)
def test_a_wrong_option_is_refused_with_nothing_written(done, tmp_path, options, message):
    with pytest.raises(TurnmillError, match=message):
        transcribe(done[0] / "audio", tmp_path / "out", *options)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("folders", "message"),
    [
        (["transcripts"], "cannot lie in the workspace"),
        (["../link/x"], "cannot lie in the workspace"),
        ([".."], "holds the workspace"),
        (["../a", "../a/b"], "give each a folder"),
    ],
)
def test_where_transcripts_may_not_lie(done, tmp_path, folders, message):
    sources = [{"path": str(done[0] / "audio"), "transcripts": each} for each in folders]
    workspace = make_workspace(tmp_path / "corpus", {"sources": sources})
    (tmp_path / "link").symlink_to(workspace.root)
    with pytest.raises(TurnmillError, match=message):
        check_sources(workspace)
    with pytest.raises(TurnmillError, match="cannot lie in the workspace"):
        transcribe(done[0] / "audio", workspace.root / "sources/new")


def test_a_source_with_recordings_says_what_to_set(done, tmp_path, capsys):
    workspace = make_workspace(tmp_path, {"sources": [str(done[0] / "audio")]})
    with pytest.raises(TurnmillError, match="gave no dialogue"):
        run_stage(workspace, "anonymize")
    assert re.search("7 recordings are not read.*`transcripts: ", capsys.readouterr().err)


def test_from_recordings_to_a_release(copy):
    (copy / "out/stereo.wav.json").unlink()
    (copy / "out/mono.mp3.json").unlink()
    (copy / "audio/mono.mp3").unlink()
    root = copy / "corpus"
    shown = run(copy, "turnmill", "init", root, "--source", "audio").stdout
    assert "6 recordings are not read" in shown
    configure(
        root,
        sources=[{"path": "../audio", "transcripts": "../out"}],
        transcribe={"model": MODEL},
        simulate={"teaching": 0},
    )
    output = run(root, "turnmill", "build").stdout
    assert "1 transcribed, 1 done before" in output and "stereo" not in output

    released = {each.origin.file: each for each in rows(root / "data/release")}
    assert released.keys() == {"stereo.wav.json", "may/mandarin.wav.json"}
    assert "parcel" in released["stereo.wav.json"].turns[1].text
    raw = (copy / "out/stereo.wav.json").read_text()
    for secret in ("Helen", "Abbott", "2671"):
        assert secret in raw and secret not in str(released)
    files = (each for each in root.rglob("*") if each.is_file())
    assert not any(b"Helen Abbott" in each.read_bytes() for each in files)
