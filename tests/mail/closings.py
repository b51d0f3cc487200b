"""What people and their mail programs put below a message. All of it is model-written."""

from pbem.mail.own_words import Sender

ANA = Sender(["ana@example.org"], ["Ana Ejemplo"])

SIGNATURES = [
    "Un saludo,\n\nAna Ejemplo\nDirectora de Proyectos | Ejemplo S.L.\n"
    "Equipo: Transformación Digital\nT: +34 900 000 000\nE: ana@example.org",
    "-- \nAna\nLa vida es sueño.",
    "--\nAna Ejemplo\nJefa de compras, Ejemplo S.L.\nTel. 000 000 000",
    "Ana Ejemplo\n600 123 456",
    "Ana - 600123456",
    "Ana Ejemplo\nT:\n600 123 456\nE:\nana@example.org",
    "--\nAna\nEquipo: ventas",
    "Ana Ejemplo\nEquipo: ventas\nEjemplo S.L.\nTel. 600 123 456",
    "Saludos\nPepe García\nencargado de la tienda\n+34 600 123 456",
    "Ana Ejemplo\nPedidos y consultas en el 600.123.456",
    "María del Carmen Ruiz\nTeléfono de atención al cliente: 900 123 456",
    "Ana Ejemplo\nEjemplo S.L.\nTel. 600 123 456\nJuntos llegamos más lejos.",
    "Saludos, Ana (600 12 34 56)",
    "Ana Ejemplo | Abogada | Móvil 600 123 456 | ana@example.org",
    "E: ana@example.org",
    "Atentamente,\n*Ana Ejemplo*\nRecursos Humanos\nC/ Mayor, 12, 28001 Madrid.\n"
    "Tfno.: 91 123 45 67 ext. 204\nwww.example.org",
    "Best regards,\nDr Ana Ejemplo\nSenior lecturer in history\n\nPhone: (555) 010-0199\n"
    "ana.ejemplo@work.example <mailto:ana.ejemplo@work.example>",
    "____________________\nANA EJEMPLO\nEQUIPO: VENTAS\n📞 +52 55 1234 5678",
    "Ana Ejemplo\nTel. 600 123 456\nEQUIPO COMERCIAL NORTE\nEstado: Jalisco",
    "Salutacions,\nAna\nana@example.org\n\nEnviat des del meu iPhone",
]
STOCK_LINES = [
    "Enviado desde mi smartphone Samsung Galaxy.",
    "Enviado desde mi Huawei P30 lite",
    "Enviado do meu iPhone",
    "Envoyé de mon iPad",
    "Von meinem iPhone gesendet",
    "Inviato da Outlook per Android <https://aka.ms/AAb9ysg>",
    "Obtener Outlook para iOS<https://aka.ms/o0ukef>",
    "Enviado desde Correo para Windows",
    "Enviado con el correo electrónico seguro de Proton Mail.",
    "Sent with Proton Mail secure email.",
    "Enviado desde mi dispositivo Android con K-9 Mail. Por favor, disculpa mi\nbrevedad.",
    "\u2063Obtener BlueMail para Android \u200b",
    "Yahoo Mail: busca, organiza, conquista",
    "Отправлено с iPhone",
    "Libre de virus.www.avast.com\n<https://www.avast.com/sig-email?utm_medium=email>",
    "El software de antivirus Avast ha analizado este correo electrónico en "
    "busca de\nvirus.\nwww.avast.com",
]
NOTICES = [
    "AVISO LEGAL: este mensaje es confidencial y se dirige solo a su destinatario.",
    "This e-mail and any attachments are confidential. If you have received it\n"
    "in error, please tell the sender.",
    "Un saludo,\nAna Ejemplo\nEjemplo S.A.\n\n**********\nPROTECCIÓN DE DATOS\n\n"
    "De conformidad con el RGPD, le informamos de que tratamos sus datos personales.\n\n"
    "Si no es el destinatario, bórrelo.",
    "Antes de imprimir este correo, piense en el medio ambiente.",
    "Aquest missatge és confidencial i s'adreça només al seu destinatari.",
]
