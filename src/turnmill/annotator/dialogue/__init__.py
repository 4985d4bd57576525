"""Labels of a whole dialogue, from a frozen sentence encoder: learnt ones, and topics."""
