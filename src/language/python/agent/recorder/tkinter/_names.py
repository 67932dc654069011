"""The names of cursors and keys that Tk knows on every platform."""

# List literals would take a line for each name.
# ruff: noqa: SIM905

CURSORS = """
X_cursor arrow based_arrow_down based_arrow_up boat bogosity bottom_left_corner bottom_right_corner
bottom_side bottom_tee box_spiral center_ptr circle clock coffee_mug cross cross_reverse crosshair
diamond_cross dot dotbox double_arrow draft_large draft_small draped_box exchange fleur gobbler
gumby hand1 hand2 heart icon iron_cross left_ptr left_side left_tee leftbutton ll_angle lr_angle
man middlebutton mouse pencil pirate plus question_arrow right_ptr right_side right_tee rightbutton
rtl_logo sailboat sb_down_arrow sb_h_double_arrow sb_left_arrow sb_right_arrow sb_up_arrow
sb_v_double_arrow shuttle sizing spider spraycan star target tcross top_left_arrow top_left_corner
top_right_corner top_side top_tee trek ul_angle umbrella ur_angle watch xterm none
""".split()

_SYMBOL_NAMES = """
space exclam quotedbl numbersign dollar percent ampersand apostrophe parenleft parenright asterisk
plus comma minus period slash colon semicolon less equal greater question at bracketleft backslash
bracketright asciicircum underscore grave braceleft bar braceright asciitilde
""".split()
_SYMBOLS = [chr(code) for code in range(32, 127) if not chr(code).isalnum()]

_OTHER_KEYS = """
BackSpace Tab Linefeed Clear Return Pause Scroll_Lock Sys_Req Escape Delete Home Left Up Right Down
Prior Page_Up Next Page_Down End Begin Select Print Execute Insert Undo Redo Menu Find Cancel Help
Break Num_Lock KP_Space KP_Tab KP_Enter KP_F1 KP_F2 KP_F3 KP_F4 KP_Home KP_Left KP_Up KP_Right
KP_Down KP_Prior KP_Page_Up KP_Next KP_Page_Down KP_End KP_Begin KP_Insert KP_Delete KP_Equal
KP_Multiply KP_Add KP_Separator KP_Subtract KP_Decimal KP_Divide KP_0 KP_1 KP_2 KP_3 KP_4 KP_5 KP_6
KP_7 KP_8 KP_9 F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 F13 F14 F15 F16 F17 F18 F19 F20 F21 F22 F23
F24 Shift_L Shift_R Control_L Control_R Caps_Lock Shift_Lock Meta_L Meta_R Alt_L Alt_R Super_L
Super_R Hyper_L Hyper_R ISO_Group_Shift ISO_Left_Tab quoteright quoteleft nobreakspace exclamdown
cent sterling currency yen brokenbar section diaeresis copyright ordfeminine guillemotleft notsign
hyphen registered macron degree plusminus twosuperior threesuperior acute mu paragraph
periodcentered cedilla onesuperior masculine guillemotright onequarter onehalf threequarters
questiondown Agrave Aacute Acircumflex Atilde Adiaeresis Aring AE Ccedilla Egrave Eacute
Ecircumflex Ediaeresis Igrave Iacute Icircumflex Idiaeresis ETH Eth Ntilde Ograve Oacute
Ocircumflex Otilde Odiaeresis multiply Oslash Ooblique Ugrave Uacute Ucircumflex Udiaeresis Yacute
THORN Thorn ssharp agrave aacute acircumflex atilde adiaeresis aring ae ccedilla egrave eacute
ecircumflex ediaeresis igrave iacute icircumflex idiaeresis eth ntilde ograve oacute ocircumflex
otilde odiaeresis division oslash ooblique ugrave uacute ucircumflex udiaeresis yacute thorn
ydiaeresis braille_dot_1 braille_dot_2 braille_dot_3 braille_dot_4 braille_dot_5 braille_dot_6
braille_dot_7 braille_dot_8 braille_dot_9 braille_dot_10
""".split()

CHARACTER_OF_KEYSYM = {
    **dict.fromkeys(_OTHER_KEYS, ""),
    **dict(zip(_SYMBOL_NAMES, _SYMBOLS)),
    **{chr(code): chr(code) for code in range(32, 127) if chr(code).isalnum()},
    "BackSpace": "\b",
    "Escape": "\x1b",
    "Return": "\r",
    "Tab": "\t",
}
KEYSYM_OF_SYMBOL = dict(zip(_SYMBOLS, _SYMBOL_NAMES))
