# The two automata. A row gives the weight of each action that may answer the row's action; actions
# that make no sense at that point, such as `update` when nothing is wrong, are left out first.
# The user's rows from `request` to `ask_restart` are Figure 2 of the SSD paper, with the remainder
# of each row shared among the actions that the figure does not show.
format: 1
all:
  user:
    request: {inform: .89, ack: .04, offer: .02, wait: .02, doubt_identity: .01, ask_repeat: .01, how_signal: .01}
    req_more: {inform: .93, finish: .02, wait: .02, ask_repeat: .01, bad_signal: .01, other: .01}
    implicit_confirm: {inform: .49, update: .16, affirm: .25, deny: .07, restart: .01, finish: .01, other: .01}
    explicit_confirm: {update: .30, affirm: .66, restart: .01, deny: .02, ask_repeat: .01}
    ack: {inform: .94, ack: .04, ask_state: .02, finish: .01}
    compare: {inform: .60, update: .39, restart: .01}
    ask_restart: {ack: .15, ask_state: .33, restart: .50, other: .02}
    continue: {inform: .90, finish: .02, wait: .02, ask_state: .02, how_signal: .02, other: .02}
    req_correct: {update: .95, restart: .05}
    ask_repeat: {inform: .95, how_signal: .05}
    repeat: {inform: .45, affirm: .25, update: .25, deny: .05}
    ask_char: {inform: .95, ask_repeat: .03, wait: .02}
    confirm_char: {affirm: .66, update: .24, deny: .08, ask_repeat: .02}
    how_signal: {good_signal: .85, bad_signal: .15}
    good_signal: {inform: .9, ack: .1}
    identify: {inform: .8, ack: .2}
    wait: {inform: .9, ack: .05, other: .05}
  system:
    offer: {continue: .8, ack: .2}
    inform: {implicit_confirm: .33, ack: .24, explicit_confirm: .2, req_more: .06, continue: .07, compare: .03, ask_repeat: .02, ask_restart: .01, how_signal: .01, bye: .03}
    update: {implicit_confirm: .45, explicit_confirm: .35, ack: .12, bye: .08}
    affirm: {bye: .6, continue: .2, req_more: .15, explicit_confirm: .05}
    deny: {req_correct: .9, ask_restart: .1}
    ack: {continue: .5, req_more: .3, explicit_confirm: .2}
    ask_state: {repeat: 1}
    restart: {implicit_confirm: .45, ack: .35, explicit_confirm: .2}
    ask_repeat: {repeat: .6, request: .4}
    finish: {explicit_confirm: .8, bye: .2}
    wait: {wait: 1}
    doubt_identity: {identify: 1}
    how_signal: {good_signal: 1}
    bad_signal: {how_signal: .6, ask_restart: .1, continue: .3}
    good_signal: {continue: .7, req_more: .3}
    other: {continue: .6, req_more: .4}
# Rows that differ for one kind of value.
name:
  system:
    inform: {ask_char: .3, confirm_char: .22, explicit_confirm: .12, implicit_confirm: .08, ack: .06, req_more: .06, ask_repeat: .02, how_signal: .01, bye: .13}
    update: {explicit_confirm: .3, confirm_char: .15, ask_char: .15, implicit_confirm: .15, bye: .25}
    affirm: {bye: .55, confirm_char: .15, ask_char: .15, continue: .05, req_more: .05, explicit_confirm: .05}
plate:
  system:
    inform: {confirm_char: .32, implicit_confirm: .2, compare: .12, ack: .1, explicit_confirm: .12, continue: .06, req_more: .04, ask_repeat: .02, ask_restart: .01, how_signal: .01}
    update: {confirm_char: .3, implicit_confirm: .3, explicit_confirm: .25, ack: .1, bye: .05}
    affirm: {bye: .33, confirm_char: .3, compare: .05, continue: .15, req_more: .1, explicit_confirm: .07}
