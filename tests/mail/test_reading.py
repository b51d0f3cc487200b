import base64
from email.message import EmailMessage

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.mail.mime import MAX_LINES, MAX_NESTING, MAX_PARTS
from pbem.mail.reading import MAX_MESSAGE_BYTES, Envelope, Unreadable, read_envelope, read_message


def mail(body=b"PASO", *headers):
    return "\r\n".join(["From: Ana <Ana@Example.org>", *headers, "", ""]).encode() + body


def html_lines(html):
    body = read_message(mail(html.encode(), "Content-Type: text/html; charset=utf-8")).body
    return body.strip("\n").split("\n")


def test_the_headers():
    raw = mail(
        b"",
        "To: Juego <pbem+X@example.org>, b@example.org",
        "Delivered-To: pbem+x@example.org",
        "Message-ID:\r\n <m@example.org>",
        "In-Reply-To: <3@x>",
        "References: <1@x>\r\n <2@x> <3@x>",
        "Subject: =?iso-8859-1?q?Re:_Acci=F3n=0Aya?= ñ",
    )
    assert read_envelope(raw) == Envelope(
        "message",
        "ana@example.org",
        ("pbem+x@example.org", "b@example.org"),
        "<m@example.org>",
        ("<3@x>", "<2@x>", "<1@x>"),
        "Re: Acción ya ñ",
        None,
        "Ana",
        None,
    )


@pytest.mark.parametrize(
    "header", ["From: a@x, b@x", "From: a@x\nFrom: b@x", "To: a@x", "From: " + "(" * 3000]
)
def test_there_is_no_sender_unless_there_is_exactly_one(header):
    assert read_envelope(f"{header}\n\nPASO".encode()).sender == ""


@pytest.mark.parametrize("written", ["<ñ@x>", "<a b@x>", "<=?utf-8?q?=0A?=@x>", "m@x"])
def test_an_unsafe_message_id_is_left_out(written):
    assert read_envelope(mail(b"", f"Message-ID: {written}")).message_id is None


@pytest.mark.parametrize(
    ("header", "envelope_sender", "kind"),
    [
        ("Auto-Submitted: no", "ana@example.org", "message"),
        ("Subject: Re: Fuera de la oficina: turno 2", None, "message"),
        ("Auto-Submitted: auto-replied", "", "auto-reply"),
        ("Precedence: bulk", None, "auto-reply"),
        ("Subject: Respuesta automática: Turno 2", None, "auto-reply"),
        ("Content-Type: multipart/report; report-type=disposition-notification", "", "auto-reply"),
        ("Content-Type: multipart/report; report-type=delivery-status", None, "bounce"),
        ("Subject: Hola", "<>", "bounce"),
        ("Return-Path: <>", None, "bounce"),
    ],
)
def test_automatic_mail(header, envelope_sender, kind):
    assert read_message(mail(b"", header), envelope_sender).kind == kind


@pytest.mark.parametrize(
    ("label", "codec"),
    [
        ("UTF-8", "utf-8-sig"),
        ("utf-16", "utf-16"),
        ("iso-8859-1", "cp1252"),
        ("macintosh", "mac_roman"),
        ("latin-1", "cp1252"),
        ("us-ascii", "utf-8"),
        ("us-ascii", "cp1252"),
        ("iso-8859-1", "utf-8"),
        ("utf-7", "utf-7"),
        ("unknown-8bit", "utf-8"),
        ("punycode", "utf-8"),
    ],
)
def test_the_declared_charset_is_used(label, codec):
    raw = mail(
        base64.b64encode("“Añoro”\r\nel sol".encode(codec)),
        f"Content-Type: text/plain; charset={label}",
        "Content-Transfer-Encoding: Base64 ",
    )
    assert read_message(raw).body == "“Añoro”\nel sol"


def test_a_label_that_only_browsers_know():
    raw = mail("ข้าม".encode("cp874"), "Content-Type: text/plain; charset=windows-874")
    assert read_message(raw).body == "ข้าม"


def test_flowed_text_is_joined():
    body = b"Cavan to \r\ndo.\r\n From x\r\n> una  \r\n> cita \r\nsuya \r\n-- \r\nAna"
    raw = mail(body, "Content-Type: text/plain; format=Flowed; delsp=yes")
    assert read_message(raw).body == "Cavan todo.\nFrom x\n> una cita\nsuya\n-- \nAna"


def test_html_keeps_its_lines_lists_and_signature():
    lines = html_lines(
        "<style>p {color: red}</style><o:p></o:p><p class=MsoNormal><b>DETENER</b>&nbsp;#4</p>"
        "<div>Est&aacute; <span>mo</span>jada.<ol><li>Llueve</li></ol></div>-- <br>Ana"
    )
    assert [line for line in lines if line] == [
        "DETENER #4",
        "Está mojada.",
        "1. Llueve",
        "-- ",
        "Ana",
    ]


def test_html_quotations_are_marked_but_indented_text_is_not():
    lines = html_lines(
        "<blockquote style='margin:0 0 0 40px;border:none'>mío</blockquote><blockquote type=cite>"
        "<table><tr><td>a<td>b</table><blockquote>c</blockquote>d</blockquote>LISTO"
    )
    assert lines == ["mío", "> a", "> b", "> c", "> d", "LISTO"]


@pytest.mark.parametrize(
    "html",
    [
        "<center>EMPUJAR</center><center>Llueve</center>LISTO",
        "<dl><dt>EMPUJAR<dd>Llueve</dl>LISTO",
        "<details><summary>EMPUJAR</summary>Llueve</details>LISTO",
        "<fieldset><legend>EMPUJAR</legend>Llueve</fieldset>LISTO",
        "EMPUJAR<form>Llueve</form>LISTO",
    ],
)
def test_words_in_rarer_blocks_are_not_run_together(html):
    assert html_lines(html) == ["EMPUJAR", "Llueve", "LISTO"]


def test_a_list_from_word():
    item = "<p class=MsoListParagraph>{}<span>&nbsp;&nbsp;&nbsp; </span>Llueve</p>"
    assert html_lines(item.format("1.") + item.format("·")) == ["1. Llueve", "* Llueve"]


def test_a_list_keeps_the_number_that_it_starts_with():
    lines = html_lines("<ol start=3><li>Llueve<li><li><ul><li>mucho</ul></ol><ol start=x><li>Fin")
    assert lines == ["3. Llueve", "4.", "5.", "    + mucho", "1. Fin"]


@pytest.mark.parametrize("tag", ["div", "pre"])
def test_what_looks_like_an_entity_stays_as_it_was_typed(tag):
    assert html_lines(f"<{tag}>pan&amp;notas, &amp;lt;3</{tag}>") == ["pan&notas, &lt;3"]


def test_the_deepest_lists_are_indented_no_further():
    assert html_lines("<ol>" * 100 + "<li>Llueve") == [" " * 32 + "1. Llueve"]


def test_a_quoted_phrase_has_one_pair_of_marks():
    assert html_lines("Dijo <q>ven <b>ya</b> mismo</q>.") == ['Dijo "ven ya mismo".']


def test_outlooks_empty_paragraph_is_a_blank_line():
    lines = html_lines("<p class=MsoNormal>a<p class=MsoNormal>&nbsp;<p class=MsoNormal>b")
    assert lines == ["a", "", "b"]


def test_text_after_the_end_of_the_html_is_kept():
    assert html_lines("<html><body><div>a</div></body></html><div>b</div>") == ["a", "b"]


def both_parts(plain, html):
    message = EmailMessage()
    message.set_content(plain)
    message.add_alternative(html, subtype="html")
    return message


@pytest.mark.parametrize(
    ("html", "body"),
    [
        ("<p>LISTO</p>", "LISTO"),
        (" ", "PASO"),
        ("<p><img src=a></p>", "PASO"),
        ("<i>x" * 300, "PASO"),
    ],
    ids=["whole", "empty", "no text", "too deep"],
)
def test_html_is_preferred_if_it_can_be_read(html, body):
    assert read_message(both_parts("PASO", html).as_bytes()).body.strip() == body


def test_plain_text_is_read_if_the_html_lacks_its_first_words():
    plain = "PASO\nUno\nDos\nTres\n"
    assert read_message(both_parts(plain, "Uno<br>Dos<br>Tres").as_bytes()).body == plain


def test_a_logo_in_the_html_is_no_attachment():
    message = both_parts("PASO", "<p>PASO<img src=cid:logo></p>")
    message.get_body(["html"]).add_related(b"png", "image", "png", cid="<logo>")
    assert read_message(message.as_bytes()).attachments == ()


def test_html_adds_no_layout_and_keeps_what_was_typed():
    html = (
        "<div>Es <b>muy</b> <i>hondo</i> <img alt='🙂'><img alt=logo><br></div><div>Sigue.</div>"
        "<div><br></div><div><br></div><ul><li>uno<ul><li>dos</li></ul></li></ul>"
        "<dl><dd>&nbsp; sangrado</dd></dl><pre>a\n  b</pre>"
    )
    body = read_message(both_parts("Es *muy* hondo", html).as_bytes()).body
    assert body.strip() == "Es *muy* hondo 🙂\nSigue.\n\n* uno\n    + dos\n  sangrado\na\n  b"


@pytest.mark.parametrize(
    ("headers", "marked"),
    [
        (["Precedence: bulk"], "bulk"),
        (["Precedence: junk", "Subject: Re: Vacaciones en Roma"], "bulk"),
        (["Auto-Submitted: auto-generated", "Precedence: bulk"], "forwarded"),
        (["X-MS-Exchange-Inbox-Rules-Loop: ana@example.org"], "forwarded"),
        (["Auto-Submitted: auto-replied", "Precedence: bulk"], None),
        (["Auto-Submitted: auto-generated", "Subject: Resposta automàtica: Turno 2"], None),
        (["Precedence: bulk", "X-Autoreply: yes"], None),
        (["Precedence: bulk", "Return-Path: <>"], None),
        (["Auto-Submitted: auto-generated", "List-Id: <torre.pbem.example.org>"], None),
        (["Auto-Submitted: auto-generated", f"Message-ID: <pbem.{'a' * 24}@example.org>"], None),
    ],
)
def test_mail_that_is_only_marked_as_automatic(headers, marked):
    message = read_message(mail(b"PASO", *headers))
    assert (message.kind, message.marked, message.body) == ("auto-reply", marked, "PASO")


def test_marked_mail_that_cannot_be_read_says_so():
    with pytest.raises(Unreadable):
        read_message(mail(b"UEFTT", "Precedence: bulk", "Content-Transfer-Encoding: base64"))


def test_gmails_reaction():
    message = both_parts("👍\n\nAna ha reaccionado con Gmail", "<p>👍</p>")
    assert not read_message(message.as_bytes()).is_reaction
    message.add_alternative('{"version":1,"emoji":"👍"}', subtype="vnd.google.email-reaction+json")
    assert read_message(message.as_bytes()).is_reaction


@pytest.mark.parametrize(
    ("text", "headers", "is_reaction"),
    [
        ("👍", ["Content-Disposition: reaction"], True),
        ("EMPUJAR\nCavan.", ["Content-Disposition: reaction"], False),
        ("👍", [], False),
        (f"[like]  Ana reacted to your message:\n{'_' * 32}\nFrom: pbem", [], True),
        (f"Ana ha reaccionado a su mensaje:\n{'_' * 32}\nDe: pbem", [], True),
        ("El rey ha reaccionado a su mensaje:\nnos cuelga.", [], False),
    ],
)
def test_other_reactions(text, headers, is_reaction):
    assert read_message(mail(text.encode(), *headers)).is_reaction == is_reaction


def test_text_around_attachments_is_read_and_they_are_named():
    message = EmailMessage()
    message.set_content("Antes")
    message.add_attachment(b"png", "image", "png", filename="montaña.png")
    message.add_attachment("Después", disposition="inline")
    message.add_attachment("PASO", filename="notas.txt")
    message.add_attachment(b"sig", "application", "pkcs7-signature", filename="smime.p7s")
    incoming = read_message(message.as_bytes())
    assert incoming.body.split() == ["Antes", "Después"]
    assert incoming.attachments == ("montaña.png", "notas.txt")


def test_pgp_armour_is_taken_off():
    body = (
        b"-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\nE: Cavan\n- - hondo\n"
        b"-----BEGIN PGP SIGNATURE-----\n\nabcd\n-----END PGP SIGNATURE-----"
    )
    assert read_message(mail(body)).body == "E: Cavan\n- hondo"


NESTED = "".join(
    f"--{n}\nContent-Type: multipart/mixed; boundary={n + 1}\n\n" for n in range(MAX_NESTING + 1)
)
MIXED = "Content-Type: multipart/mixed; boundary=0"
UNREADABLE = {
    "mislabelled": (mail(b"a\xf1o", "Content-Type: text/plain; charset=utf-8"), "as utf-8"),
    "unknown charset": (mail(b"a\xf1o", "Content-Type: text/plain; charset=elvish"), "as elvish"),
    "cut base64": (mail(b"UEFTT", "Content-Transfer-Encoding: base64"), "damaged"),
    "no boundary": (mail(b"PASO", MIXED), "damaged"),
    "encrypted": (mail(b"", "Content-Type: application/pkcs7-mime"), "encrypted"),
    "size": (mail(b"x" * MAX_MESSAGE_BYTES), "10 MB"),
    "lines": (mail(b"\n" * MAX_LINES), "lines"),
    "parts": (mail(b"--0\n\nx\n" * (MAX_PARTS + 1), MIXED), "parts"),
    "nesting": (mail(NESTED.encode(), MIXED), "parts"),
    "deep html": (mail(b"<div>" * 300, "Content-Type: text/html"), "HTML"),
}


@pytest.mark.parametrize("case", UNREADABLE)
def test_an_unreadable_mail_says_why_and_can_still_be_routed(case):
    raw, reason = UNREADABLE[case]
    with pytest.raises(Unreadable, match=reason):
        read_message(raw)
    assert read_envelope(raw).sender == "ana@example.org"


FRAGMENTS = [
    *(b"\nContent-Type: " + kind for kind in [b"text/html", b"text/plain", b"message/rfc822"]),
    *(b"\nSubject: ", b"\nTo: ", b"\n" + MIXED.encode(), b"\n\n", b"\n--0\n", b"\xff", b"\0"),
    *(b"; charset=", b"; charset*=", b"; name*0*=", b"; name*=", b"x''", b"=?utf-8?b?", b"?="),
    *(b"<blockquote>", b"</html>", b"<li>", b"<ol>", b"<!--", b"&#1;", b"&#xD800;", b"<1a>", b'"'),
]


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=15))
def test_malformed_mail_is_read_or_refused(fragments):
    raw = b"From: ana@example.org\nX: " + b"".join(fragments)
    assert read_envelope(raw).sender == "ana@example.org"
    try:
        body = read_message(raw).body
    except Unreadable as reason:
        assert str(reason)
    else:
        assert body.encode().decode() == body
