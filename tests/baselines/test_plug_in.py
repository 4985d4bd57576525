"""What UBAR+ reads after it has copied out a turn's descriptions."""

import pytest

from turnmill.baselines.fields import Field
from turnmill.baselines.plug_in import look_up


@pytest.mark.parametrize(
    ("state", "said", "copied", "retrieved", "corrected"),
    [
        ("章小明", "是弓长张", "弓长张", "张", "张小明"),
        # A slip in the copy is mended from the turn.
        ("王小名", "是光明的明", "光月的明", "明", "王小明"),
        # The description is misheard too.
        ("湖军", "古月湖", "古月湖", "胡", "胡军"),
        # The character is not yet in the value, so it is shown in the user's words.
        ("", "我叫章军，弓长张", "弓长张", "张", "我叫张军，"),
        ("章军", "对的", "", "", ""),
        ("章军", "对的", "光明", "", ""),
    ],
)
def test_a_character_is_retrieved_and_shown_in_its_place(state, said, copied, retrieved, corrected):
    context = [Field("state", state), Field("user", said), Field("knowledge", copied)]
    assert look_up(context) == [Field("character", retrieved), Field("corrected", corrected)]
