"""Spanish prose to order. It means nothing, but it reads and compresses much as a player's does."""

import random

_MASCULINE = """
alcalde barquero sargento elefante carromato puente molino granero campanario embarcadero río
camino bosque pantano mercado convento herrero médico notario capitán ejército rebaño tesoro mapa
contrato rumor incendio vendaval amanecer invierno dinero carbón aceite trigo cañón farol tambor
disfraz sendero túnel almacén vigía mensajero contrabandista juez obispo vecino huésped naufragio
alguacil botín remo muelle toldo cofre sello pregón soborno retraso acuerdo pariente forastero
"""
_FEMININE = """
barca soga mula crecida niebla tormenta posada aldea muralla frontera patrulla caravana compañía
viuda adivina cocinera maestra deuda promesa carta llave campana hoguera pólvora cosecha harina
orilla colina ermita cantera acequia presa feria procesión guarnición cárcel bodega cuadra jaula
carpa linterna bandera trampa emboscada tregua sospecha calumnia herencia fiebre sequía comarca
lavandera pastora garita balsa escalera mercancía aduana licencia multa función música madrugada
"""
_ADJECTIVES = """
viej cansad hambrient ocult abandonad famos pequeñ antigu inesperad mojad tozud astut lejan vací
sombrí ruidos silencios pesad liger prestad robad maldit sagrad torcid estrech anch podrid nuev
desesperad orgullos codicios honrad dormid herid perdid fals únic últim extrañ pacífic misterios
"""
_VERBS = """
ocup cruz vigil rode asust engañ compr alquil quem inund derrib repar ocult arrastr empap cerc
abandon salv conserv reclam denunci anunci retras aceler desvi tap ilumin despej amenaz calm
registr custodi carg descarg visit ignor rechaz necesit busc localiz esquiv domin arruin
"""
_ENDINGS = ("a", "ó", "aba", "ará", "aría")
_OPENINGS = """
además, al caer la tarde, como todos saben, desde el martes, en cambio, por si fuera poco,
mientras tanto, a pesar de todo, según cuentan, poco después, sin embargo, para colmo, a escondidas
"""
_LINKS = "y, pero, porque, aunque, así que, mientras, ya que, cuando, de modo que"
_PREPOSITIONS = "con en tras sin bajo desde hacia contra entre para por sobre ante"
_PARAGRAPH_SENTENCES = 4


def spanish(length, chance: random.Random):
    """Paragraphs of that many characters in all, each on one line, as a phone sends them."""
    paragraphs, written = [], 0
    while written < length:
        paragraphs.append(" ".join(_sentence(chance) for _ in range(_PARAGRAPH_SENTENCES)))
        written += len(paragraphs[-1]) + 2
    return "\n\n".join(paragraphs)[: length - 1].rstrip(" \n.,") + "."


def _sentence(chance):
    opening = f"{_one_of(_OPENINGS, chance)}, " if chance.random() < 0.2 else ""
    return f"{opening}{_clause(chance)}, {_one_of(_LINKS, chance)} {_clause(chance)}.".capitalize()


def _one_of(phrases, chance):
    return chance.choice(phrases.split(",")).strip()


def _clause(chance):
    verb = chance.choice(_VERBS.split()) + chance.choice(_ENDINGS)
    preposition = chance.choice(_PREPOSITIONS.split())
    setting = f" {preposition} {_thing(chance)}" if chance.random() < 0.6 else ""
    return f"{_thing(chance)} {verb} {_thing(chance)}{setting}"


def _thing(chance):
    articles, nouns, ending = chance.choice(
        [("el el el un su", _MASCULINE, "o"), ("la la la una su", _FEMININE, "a")]
    )
    adjective = f" {chance.choice(_ADJECTIVES.split())}{ending}" if chance.random() < 0.4 else ""
    return f"{chance.choice(articles.split())} {chance.choice(nouns.split())}{adjective}"
