"""Words that tell a sheet's furniture from its traits, in folded Spanish and English."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


CHARACTER = _words("nombre name personaje character pj pnj npc pc criatura creature")
PROSE = _words(
    """nota notas note notes historia history trasfondo background descripcion description
    equipo equipment inventario inventory comentario comentarios comment comments concepto concept
    jugador jugadora player fecha date campaña campaign aspecto appearance fuente source"""
)
SKILLS_TOO = _words("historia history aspecto appearance trasfondo background equipo equipment")
"""Those of the words above that are a trait when only a number follows."""
TITLE = _words("ficha hoja sheet pagina page sesion session capitulo chapter")
TOTAL = _words("total totales subtotal suma sum")
SECTION = _words(
    """atributo atributos attribute attributes habilidad habilidades skill skills rasgo rasgos
    trait traits caracteristica caracteristicas stat stats combate combat secundarios derivados"""
)
JOINING = _words(
    """a al de del el la los las un una y o e en con por para que su sus desde hasta es son tiene
    debe le se the an of to in on at and or with for from since is are has owes was by"""
)
COMMON_TRAITS = _words(
    """agilidad fuerza destreza logica percepcion resistencia voluntad inteligencia carisma pelea
    esquiva sigilo medicina iniciativa agility strength dexterity logic perception stamina
    willpower intelligence charisma brawl dodge stealth medicine initiative"""
)

# The headings of a table with a trait on each row.
INDEX_COLUMN = _words("# n no nº id num index") | {""}
NAME_COLUMN = (SECTION | CHARACTER) - {"combate", "combat"}
VALUE_COLUMN = _words(
    "valor valores value values nivel level puntuacion score puntos points rango rank"
)
OTHER_NUMBER_COLUMN = TOTAL | _words("base bono bonus mod modificador modifier coste cost")
LINK_COLUMN = _words("link vinculo enlace atributo attribute")

WEAPONS = _words("arma armas weapon weapons armamento")
DAMAGE = _words("daño dano damage dmg")
WEAPON_VALUE = _words("habilidad skill valor value tirada roll ataque attack")
WEAPON_FIGURES = _words(
    """alcance range iniciativa initiative municion ammo cargador balas peso weight precio price
    coste cost cadencia rof precision accuracy penetracion critico critical tipo type notas notes
    recarga reload manos hands bono bonus"""
)
NOTHING = _words("ninguna ninguno nada no none nothing")
