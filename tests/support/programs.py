"""Replies as particular mail programs write them, each with both a plain and an HTML part."""

import textwrap
from html import escape


def _lines_as_divs(text):
    return "".join(f'<div dir="auto">{escape(line) or "<br>"}</div>' for line in text.split("\n"))


def _with_parts(mail, plain, html, **headers):
    message = mail.reply("", **headers)
    message.set_content(plain)
    message.add_alternative(html, subtype="html")
    return message


def gmail(mail, text, **headers):
    """Its plain part is wrapped at 76 columns."""
    attribution = f"El lun, 1 mar 2027 a las 19:00, pbem (<{mail.message['Reply-To']}>) escribió:"
    wrapped = "\n".join(textwrap.fill(line, 76) for line in f"{text}\n\n{attribution}".split("\n"))
    html = (
        f'{_lines_as_divs(text)}<br><div class="gmail_quote"><div class="gmail_attr">'
        f'{escape(attribution)}</div><blockquote class="gmail_quote">{mail.html}</blockquote></div>'
    )
    return _with_parts(mail, f"{wrapped}\n\n{textwrap.indent(mail.text, '> ')}", html, **headers)


def samsung(mail, text, **headers):
    """Its plain part has no line breaks in what the sender wrote."""
    footer = "Enviado desde mi Galaxy"
    block = [
        "-------- Mensaje original --------",
        f"De: {mail.message['From']} ",
        "Fecha: 1/3/27  19:00  (GMT+01:00) ",
        f"Para: {mail.to} ",
        f"Asunto: {mail.subject} ",
    ]
    plain = text.replace("\n", "") + f"{footer}\n{''.join(block)}{mail.text}"
    html = (
        f'<html><body dir="auto">{_lines_as_divs(text)}<div id="composer_signature">{footer}</div>'
        f"<div><br></div>{_lines_as_divs(chr(10).join(block))}<div><br></div>{mail.html}</body>"
    )
    return _with_parts(mail, plain, html, **headers)


def outlook(mail, text, **headers):
    """It quotes with no marks, under a block of headers."""
    block = (
        f"De: {mail.message['From']}\nEnviado el: lunes, 1 de marzo de 2027 19:00\n"
        f"Para: {mail.to}\nAsunto: {mail.subject}"
    )
    own = "".join(
        f"<p class=MsoNormal>{escape(line) or '&nbsp;'}</p>" for line in f"{text}\n".split("\n")
    )
    quoted = f"<p class=MsoNormal>{escape(block).replace(chr(10), '<br>')}</p>{mail.html}"
    html = f'<html><body>{own}<div style="border-top:solid #E1E1E1 1.0pt">{quoted}</div></body>'
    return _with_parts(mail, f"{text}\n\n{block}\n\n{mail.text}", html, **headers)
